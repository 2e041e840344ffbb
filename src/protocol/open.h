/* SUPERCOP's form of verification: the signature stands before the message, which is handed back.
 */
#ifndef PACE25519_OPEN_H
#define PACE25519_OPEN_H

#include "signed_message.h"

/* 1 if sm is long enough to hold a signature, and the default rule lets its A and R be decoded.
   r then has its parts. */
MUST_USE static inline unsigned open_split_vartime(signed_message *r, const unsigned char *sm,
                                                   unsigned long long smlen,
                                                   const unsigned char pk[32]) {
  if (smlen < 64) return 0;
  return signed_message_read_vartime(r, sm, pk, sm + 64, smlen - 64, &rule_default);
}

/* Hands the verdict to the caller: the message and 0, or nothing and -1. m may overlap sm. */
static inline int open_finish(unsigned valid, unsigned char *m, unsigned long long *mlen,
                              const unsigned char *sm, unsigned long long smlen) {
  if (!valid) {
    *mlen = (unsigned long long)-1;
    return -1;
  }
  if (smlen > 64) memmove(m, sm + 64, (size_t)(smlen - 64));
  *mlen = smlen - 64;
  return 0;
}

#endif
