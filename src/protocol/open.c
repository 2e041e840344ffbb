/* SUPERCOP's verification. */
#include "open.h"

#include "crypto_sign.h"
#include "verify.h"

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
  signed_message parts;
  stack_probe(VERIFY_STACK_BYTES);
  return open_finish(open_split_vartime(&parts, sm, smlen, pk) && verify_vartime(&parts), m, mlen,
                     sm, smlen);
}
