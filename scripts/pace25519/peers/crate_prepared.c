#include "crate.h"
#include "one_verifier.h"

static void *replace_verifier(void *old, const unsigned char *pk) {
  crate_verifier_free(old);
  return crate_verifier_new(pk);
}

static int verify_with(const void *verifier, const unsigned char *signature, const unsigned char *m,
                       size_t length) {
  return crate_verifier_verify(verifier, signature, m, length);
}
