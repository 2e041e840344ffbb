/* Key generation and signing, for SUPERCOP's functions and the library's alike. Both leave secrets
   behind, so they run inside with_secrets. */
#ifndef PACE25519_SIGN_H
#define PACE25519_SIGN_H

#include "backend.h"
#include "eddsa.h"
#include "message_reader.h"
#include "must_use.h"

#define sign_public_key CRYPTO_NAMESPACE(sign_public_key)
#define sign_detached CRYPTO_NAMESPACE(sign_detached)

/* A public half that is not the secret's own reveals the secret. */
typedef struct {
  expanded_key secret;
  unsigned char public_key[32];
} signing_key;

void sign_public_key(unsigned char pk[32], const expanded_key *key);

/* Returns 0 with signature = R, S. Returns -1 with 64 zeros if `usable`, which may be a secret bit,
   is 0, or if the message changed meanwhile. The signature may overlap the message. `copy` is as in
   reader_hash.

   Both hashes begin with the first `domain_size` bytes of `prefix`: none for plain signatures, and
   RFC 8032's dom2 for the others. The 64 bytes after those are scratch. */
MUST_USE int sign_detached(unsigned char signature[64], const signing_key *key, unsigned usable,
                           const unsigned char *m, unsigned long long mlen, unsigned char *copy,
                           unsigned char *prefix, size_t domain_size);

#endif
