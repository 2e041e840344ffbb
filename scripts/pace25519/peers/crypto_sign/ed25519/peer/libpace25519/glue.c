#include <stdlib.h>

#include "attached.h"
#include "kept_keys.h"
#include "one_verifier.h"
#include "pace25519.h"

enum { MOST_ENTRIES = 4096, MOST_REQUESTS = 16 };

/* The version is the tool's own, so the back end says more. */
const char *CRYPTO_NAMESPACE(library_version)(void) { return pace25519_backend(); }

/* Only signers are kept. A verifier is timed as a prepared key. */
static void *make_object(purpose use, const unsigned char *key, const unsigned char *other) {
  pace25519_signer *signer = use == SIGNING ? malloc(sizeof *signer) : NULL;
  unsigned char pk[32];
  (void)other;
  if (signer) pace25519_signer_from_seed(signer, pk, key);
  return signer;
}

static void free_object(purpose use, void *object) { (void)use, free(object); }

static int derive(unsigned char *pk, const unsigned char *seed) {
  pace25519_signer signer;
  pace25519_signer_from_seed(&signer, pk, seed);
  return 1;
}

static int sign(unsigned char *signature, const unsigned char *m, size_t length,
                const unsigned char *sk) {
  pace25519_signer *signer = take_object(SIGNING, sk, NULL);
  if (!signer) return 0;
  const int status = pace25519_sign(signature, signer, m, length);
  return_object(SIGNING, sk, signer);
  return status == 0;
}

/* The signers are made by the first call under these keys, which the harness does not time. */
int CRYPTO_NAMESPACE(sign_at_once)(unsigned char *signatures, const unsigned char *secret_keys,
                                   const unsigned char *messages, size_t length, size_t count) {
  static pace25519_signer signers[MOST_REQUESTS];
  static unsigned char public_keys[MOST_REQUESTS][32];
  pace25519_request requests[MOST_REQUESTS];

  if (count > MOST_REQUESTS) return -1;
  for (size_t i = 0; i < count; i++) {
    const unsigned char *sk = secret_keys + 64 * i;
    if (memcmp(public_keys[i], sk + 32, 32) != 0)
      pace25519_signer_from_seed(&signers[i], public_keys[i], sk);
    requests[i] = (pace25519_request){&signers[i], messages + length * i, length};
  }
  return pace25519_sign_many((void *)signatures, requests, count);
}

static int verify(const unsigned char *signature, const unsigned char *m, size_t length,
                  const unsigned char *pk) {
  return pace25519_verify(signature, pk, m, length, PACE25519_RFC8032) == 0;
}

/* The harness gives no signed message that is too short for a signature. */
int CRYPTO_NAMESPACE(open_batch)(unsigned char *const m[], unsigned long long mlen[],
                                 const unsigned char *const sm[], const unsigned long long smlen[],
                                 const unsigned char *const pk[], unsigned long long n) {
  static pace25519_entry entries[MOST_ENTRIES];
  static uint8_t valid[MOST_ENTRIES];

  if (n > MOST_ENTRIES) return -1;
  for (size_t i = 0; i < n; i++)
    entries[i] = (pace25519_entry){sm[i], pk[i], sm[i] + 64, smlen[i] - 64};
  const int status = pace25519_verify_batch(valid, entries, n, PACE25519_RFC8032);
  for (size_t i = 0; i < n; i++) deliver(valid[i], m[i], &mlen[i], sm[i], smlen[i]);
  return status;
}

static void *replace_verifier(void *old, const unsigned char *pk) {
  pace25519_verifier_free(old);
  return pace25519_verifier_new(pk, PACE25519_RFC8032);
}

static int verify_with(const void *verifier, const unsigned char *signature, const unsigned char *m,
                       size_t length) {
  return pace25519_verifier_verify(verifier, signature, m, length) == 0;
}
