/* Hands SHA-512's compression function to the plan's unit. */
#include "dispatch.h"

int crypto_hashblocks_sha512(unsigned char *state, const unsigned char *m,
                             unsigned long long mlen) {
  return UNIT(hash)->blocks(state, m, mlen);
}
