/* What Ed25519 hashes. */
#ifndef PACE25519_EDDSA_H
#define PACE25519_EDDSA_H

#include "clamp.h"
#include "eddsa_hash.h"

static inline void eddsa_expand(expanded_key *key, const unsigned char seed[32]) {
  unsigned char h[64];
  sha512(h, seed, 32);
  memcpy(key->nonce_key, h + 32, 32);
  memset(h + 32, 0, 32);
  clamp(h);
  sc_from_wide_bytes(&key->a, h);
}

/* The challenge is H(R, A, M) mod L. */
static inline void eddsa_challenge_prefix(unsigned char prefix[64], const unsigned char r[32],
                                          const unsigned char a[32]) {
  eddsa_join(prefix, r, a);
}

#endif
