/* SUPERCOP's form of verification: the signature stands before the message, which is handed back.
 */
#ifndef PACE25519_OPEN_H
#define PACE25519_OPEN_H

#include <string.h>

#include "cpu_state.h"
#include "signed_message.h"

/* 1 if sm is long enough to hold a signature, and the default rule lets its A and R be decoded.
   r then has its parts. */
MUST_USE static inline unsigned open_split_vartime(signed_message *r, const unsigned char *sm,
                                                   unsigned long long smlen,
                                                   const unsigned char pk[32]) {
  if (smlen < 64) return 0;
  return signed_message_read_vartime(r, sm, pk, sm + 64, smlen - 64, &rule_default);
}

/* Hands the verdict to the caller: the message and 0, or nothing and -1. m may overlap sm. Every
   way of opening ends here. */
static inline int open_finish(unsigned valid, unsigned char *m, unsigned long long *mlen,
                              const unsigned char *sm, unsigned long long smlen) {
  if (valid && smlen > 64) memmove(m, sm + 64, (size_t)(smlen - 64));
  *mlen = valid ? smlen - 64 : (unsigned long long)-1;
  cpu_leave_vectors(CPU_COMPILED_FOR);
  return valid ? 0 : -1;
}

#endif
