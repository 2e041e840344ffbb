#include "crate.h"
#include "crypto_scalarmult.h"

const char *CRYPTO_NAMESPACE(library_version)(void) { return crate_x25519_version; }

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  crate_x25519(q, n, p);
  return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  crate_x25519_base(q, n);
  return 0;
}
