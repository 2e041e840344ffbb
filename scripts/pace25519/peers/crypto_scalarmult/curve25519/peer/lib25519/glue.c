#include <stddef.h>

#include "crypto_scalarmult.h"
#include "lib25519_api.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  lib25519_nP_montgomery25519(q, n, p);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  lib25519_nG_montgomery25519(q, n);
  return 0;
}

int CRYPTO_NAMESPACE(mult_at_once)(unsigned char *q, const unsigned char *n, const unsigned char *p,
                                   size_t count) {
  lib25519_nPbatch_montgomery25519(q, n, p, (long long)count);
  return 0;
}
