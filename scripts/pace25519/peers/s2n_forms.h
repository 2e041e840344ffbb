/* s2n-bignum has two forms of each function. The glue defines FORM, to choose one. */
#include "crypto_scalarmult.h"
#if !__has_include(<s2n-bignum.h>)
#error "needs s2n-bignum: name its folders in CPATH and LIBRARY_PATH"
#endif
#include <stddef.h>
#include <stdint.h>
/* It may expect the two above. */
#include <s2n-bignum.h>

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  FORM(curve25519_x25519_byte)(q, (uint8_t *)n, (uint8_t *)p);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  FORM(curve25519_x25519base_byte)(q, (uint8_t *)n);
  return 0;
}
