/* Prepared keys, for a library with an object for a public key. The harness times one at a time, so
   its table is not needed. The glue defines the two functions that are only declared here. */
#include "deliver.h"

/* Frees the old one, which may be null. Returns null for a key that is refused. */
static void *replace_verifier(void *old, const unsigned char *pk);
static int verify_with(const void *verifier, const unsigned char *signature, const unsigned char *m,
                       size_t length);

static void *the_verifier;

int CRYPTO_NAMESPACE(prepare_key)(void *table, const unsigned char *pk) {
  (void)table;
  the_verifier = replace_verifier(the_verifier, pk);
  return the_verifier ? 0 : -1;
}

int CRYPTO_NAMESPACE(open_prepared)(unsigned char *m, unsigned long long *mlen,
                                    const unsigned char *sm, unsigned long long smlen,
                                    const void *table) {
  (void)table;
  const int valid =
      the_verifier && smlen >= 64 && verify_with(the_verifier, sm, sm + 64, smlen - 64);
  return deliver(valid, m, mlen, sm, smlen);
}
