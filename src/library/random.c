/* By the system call itself. The C library's getrandom is newer than glibc 2.17, and is a
   cancellation point: a thread that ended there would leak a workspace, or skip the wiping. */
#define _GNU_SOURCE
#include "random.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

unsigned system_random(unsigned char *x, size_t size, unsigned flags) {
  memset(x, 0, size); /* MemorySanitizer does not see what the kernel writes */
  while (size) {
    const long drawn = syscall(SYS_getrandom, x, size, flags);
    if (drawn < 0 && errno == EINTR) continue;
    if (drawn == 0) errno = EIO; /* as a sandbox's filter may answer, and would for ever */
    if (drawn <= 0) return 0;
    x += drawn, size -= (size_t)drawn;
  }
  return 1;
}
