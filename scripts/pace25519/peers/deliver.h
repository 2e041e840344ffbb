#ifndef PACE25519_DELIVER_H
#define PACE25519_DELIVER_H

#include <string.h>

/* Ends a verification with that verdict. */
static int deliver(int valid, unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                   unsigned long long smlen) {
  *mlen = valid ? smlen - 64 : (unsigned long long)-1;
  if (valid) memmove(m, sm + 64, *mlen);
  return valid - 1;
}

#endif
