/* What the 252-bit system hashes (Hamburg, section 3.1). His Q, t and c are A, S and h here. */
#ifndef PACE25519_EDDSA_H
#define PACE25519_EDDSA_H

#include "eddsa_hash.h"

/* a = H(seed), and a nonce is H(a, M). */
static inline void eddsa_expand(expanded_key *key, const unsigned char seed[32]) {
  eddsa_hash(&key->a, NULL, 0, seed, 32);
  sc_to_bytes(key->nonce_key, &key->a);
}

/* The challenge is H(A, R, M) mod L. */
static inline void eddsa_challenge_prefix(unsigned char prefix[64], const unsigned char r[32],
                                          const unsigned char a[32]) {
  eddsa_join(prefix, a, r);
}

#endif
