#include "attached.h"
#include "crate.h"
#include "kept_keys.h"

const char *CRYPTO_NAMESPACE(library_version)(void) { return crate_ed25519_version; }

/* Only signers are kept. A decoded public key is timed as a prepared key. */
static void *make_object(purpose use, const unsigned char *key, const unsigned char *other) {
  (void)other;
  return use == SIGNING ? crate_signer_new(key) : NULL;
}

static void free_object(purpose use, void *object) { (void)use, crate_signer_free(object); }

static int derive(unsigned char *pk, const unsigned char *seed) {
  crate_public_key(pk, seed);
  return 1;
}

static int sign(unsigned char *signature, const unsigned char *m, size_t length,
                const unsigned char *sk) {
  void *signer = take_object(SIGNING, sk, NULL);
  crate_sign(signature, signer, m, length);
  return_object(SIGNING, sk, signer);
  return 1;
}

static int verify(const unsigned char *signature, const unsigned char *m, size_t length,
                  const unsigned char *pk) {
  return crate_verify(signature, pk, m, length);
}
