// Keeps the driver from the machine's devices and settings, and from leaving anything behind.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <initializer_list>

static bool is_hidden(const char* path) {
    for (const char* prefix : {"/dev/", "/sys/kernel/", "/etc/igfx"}) {
        if (strncmp(path, prefix, strlen(prefix)) == 0) {
            return true;
        }
    }
    return false;
}

static int fail_with(int error) {
    errno = error;
    return -1;
}

extern "C" int open(const char* path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = va_arg(rest, int);
    va_end(rest);
    return is_hidden(path) ? fail_with(ENOENT) : syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

extern "C" FILE* fopen(const char* path, const char* mode) {
    if (is_hidden(path)) {
        errno = ENOENT;
        return nullptr;
    }
    return fopen64(path, mode);
}

// The driver shares a counter with other processes in System V memory, and can do without.
extern "C" int semget(int, int, int) noexcept { return fail_with(ENOSYS); }
extern "C" int shmget(int, size_t, int) noexcept { return fail_with(ENOSYS); }
