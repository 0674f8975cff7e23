// Preloaded by tests/cli/together.rs, to make the system misbehave. Each fault has a variable.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static int setting(const char *name) {
  const char *value = getenv(name);
  return value ? atoi(value) : 0;
}

static int fail(int cause) {
  errno = cause;
  return -1;
}

int rename(const char *from, const char *to) {
  static int calls;
  calls++;
  if (calls == 2 && setting("SIGNAL_AT_RENAME")) kill(getpid(), setting("SIGNAL_AT_RENAME"));
  if (calls == 2 && setting("FAIL_SECOND_RENAME")) return fail(EIO);
  if (calls >= 2 && setting("FAIL_LATER_RENAMES")) return fail(EIO);
  return syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int fsync(int file) {
  static int calls;
  if (++calls == 1 && setting("SIGNAL_AT_FLUSH")) kill(getpid(), setting("SIGNAL_AT_FLUSH"));
  return syscall(SYS_fsync, file);
}

int close(int file) {
  int is_written = (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
  if (is_written && setting("SIGNAL_AT_CLOSE")) kill(getpid(), setting("SIGNAL_AT_CLOSE"));
  if (is_written && setting("FAIL_CLOSE")) return fail(ENOSPC);
  return syscall(SYS_close, file);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
  if (setting("NO_HARD_LINKS") && access(from, F_OK) == 0) return fail(EPERM);
  return syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

// NFS gives an exclusive lock only on a file that is open for writing.
int flock(int file, int operation) {
  int is_read_only = (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY;
  if (setting("NFS") && (operation & LOCK_EX) && is_read_only) return fail(EBADF);
  return syscall(SYS_flock, file, operation);
}
