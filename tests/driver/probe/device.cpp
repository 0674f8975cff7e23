// The device is a sparse file in memory and a buffer is a range of it, so the real mmap() serves.
#include "device.h"

#include <drm.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>

Device device;

namespace {

constexpr uint64_t PAGE = 4096;

void require(bool holds, const char* what) {
    if (!holds) {
        perror(what);
        abort();
    }
}

// Buffers are large and mostly zeros, so the file is sparse.
void save(const std::string& path, Mapping buffer) {
    static const uint8_t zeros[PAGE] = {};
    const int file = creat(path.c_str(), 0666);
    require(ftruncate(file, buffer.size) == 0, path.c_str());
    for (uint64_t at = 0; at < buffer.size; at += PAGE) {
        if (memcmp(buffer.bytes + at, zeros, PAGE) != 0) {
            require(pwrite(file, buffer.bytes + at, PAGE, at) == PAGE, path.c_str());
        }
    }
    close(file);
}

void copy_text(char* to, __kernel_size_t& length, const char* text) {
    if (to != nullptr) {
        strncpy(to, text, length);
    }
    length = strlen(text);
}

// The name tells the driver which interface to speak.
void identify(drm_version& version) {
    version.version_major = 1;
    version.version_minor = 6;
    copy_text(version.name, version.name_len, device.has_xe_interface ? "xe" : "i915");
    copy_text(version.date, version.date_len, "0");
    copy_text(version.desc, version.desc_len, "fake");
}

int answer(unsigned number, void* argument) {
    switch (number) {
    case REQUEST(VERSION):
        identify(as<drm_version>(argument));
        return 0;
    case REQUEST(GEM_CLOSE):
        return 0;
    default:
        return device.has_xe_interface ? xe_ioctl(number, argument) : i915_ioctl(number, argument);
    }
}

}  // namespace

void Device::open(unsigned id, bool xe_interface) {
    pci_id = id;
    has_xe_interface = xe_interface;
    file = memfd_create("gpu", 0);
    require(ftruncate(file, 64ull << 30) == 0, "the device's memory");
}

bool Device::is_discrete() const {
    const unsigned family = pci_id >> 8;
    return family == 0x49 || family == 0x56 || family == 0xe2;  // DG1, DG2 and BMG
}

uint32_t Device::create_buffer(uint64_t size) {
    size = (size + PAGE - 1) / PAGE * PAGE;
    void* bytes = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, file_end);
    const uint32_t handle = new_id();
    buffers[handle] = {static_cast<uint8_t*>(bytes), size, file_end, 0};
    file_end += size;
    return handle;
}

// With PROBE_DUMP set, submission N goes to $PROBE_DUMP/N/. Each ADDRESS.bin is a buffer, and the
// empty ADDRESS.start says where the batch is. Addresses are decimal.
void Device::submit(uint64_t batch, const AddressSpace& memory) {
    const int number = submissions++;
    const char* root = getenv("PROBE_DUMP");
    if (root == nullptr) {
        return;
    }
    const std::string folder = std::string(root) + "/" + std::to_string(number) + "/";
    require(mkdir(folder.c_str(), 0777) == 0, folder.c_str());
    save(folder + std::to_string(batch) + ".start", {});
    for (const auto& [address, buffer] : memory) {
        save(folder + std::to_string(address) + ".bin", buffer);
    }
}

// Linking with -rdynamic puts this in front of libc's, for the driver too.
extern "C" int ioctl(int file, unsigned long request, ...) noexcept {
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    if (file != device.file) {
        return syscall(SYS_ioctl, file, request, argument);
    }

    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    const int error = answer(_IOC_NR(request), argument);
    if (error == ENOTTY) {
        fprintf(stderr, "the fake device lacks ioctl %#lx\n", _IOC_NR(request));
    }
    if (error != 0) {
        errno = error;
        return -1;
    }
    return 0;
}
