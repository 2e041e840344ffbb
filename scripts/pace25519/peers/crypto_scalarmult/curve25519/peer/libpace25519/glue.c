#include "crypto_scalarmult.h"
#include "pace25519.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  return pace25519_x25519(q, n, p);
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  pace25519_x25519_public(q, n);
  return 0;
}

int CRYPTO_NAMESPACE(base_at_once)(unsigned char *q, const unsigned char *n, size_t count) {
  pace25519_x25519_public_many((void *)q, (const void *)n, count);
  return 0;
}

int CRYPTO_NAMESPACE(mult_at_once)(unsigned char *q, const unsigned char *n, const unsigned char *p,
                                   size_t count) {
  return pace25519_x25519_many((void *)q, (const void *)n, (const void *)p, count);
}
