#include "random.h"

#include <errno.h>
#include <pthread.h>
#include <sys/random.h>

static unsigned fill(unsigned char *x, size_t size, unsigned flags) {
  while (size) {
    const ssize_t drawn = getrandom(x, size, flags);
    if (drawn < 0 && errno == EINTR) continue;
    if (drawn == 0) errno = EIO; /* as a sandbox's filter may answer, and would for ever */
    if (drawn <= 0) return 0;
    x += drawn, size -= (size_t)drawn;
  }
  return 1;
}

/* getrandom is the one cancellation point that the library calls. A thread that ended there would
   leak a batch's workspace, or skip the guard's wiping. */
unsigned system_random(unsigned char *x, size_t size, unsigned flags) {
  int before;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
  const unsigned filled = fill(x, size, flags);
  pthread_setcancelstate(before, &before);
  return filled;
}
