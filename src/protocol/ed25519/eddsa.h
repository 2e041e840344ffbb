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

/* h = H(R, A, M) mod L */
static inline void eddsa_challenge(sc *h, const unsigned char r[32], const unsigned char a[32],
                                   const unsigned char *m, unsigned long long mlen) {
  eddsa_hash_pair(h, r, a, m, mlen);
}

/* The same input, for sha512_several_vartime. */
static inline void eddsa_pad_challenge(sha512_padded *input, const unsigned char r[32],
                                       const unsigned char a[32], const unsigned char *m,
                                       unsigned long long mlen) {
  unsigned char prefix[64];
  eddsa_join(prefix, r, a);
  sha512_pad(input, prefix, sizeof prefix, m, mlen);
}

#endif
