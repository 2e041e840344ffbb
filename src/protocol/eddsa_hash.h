/* Hashing to a scalar, for every scheme of EdDSA's form. */
#ifndef PACE25519_EDDSA_HASH_H
#define PACE25519_EDDSA_HASH_H

#include <string.h>

#include "sc.h"
#include "sha512.h"

typedef struct {
  sc a;
  unsigned char nonce_key[32];
} expanded_key;

/* r = H(prefix, M) mod L */
static inline void eddsa_hash(sc *r, const unsigned char *prefix, size_t prefix_size,
                              const unsigned char *m, unsigned long long mlen) {
  unsigned char digest[64];
  sha512_prefixed(digest, prefix, prefix_size, m, mlen);
  sc_from_wide_bytes(r, digest);
}

static inline void eddsa_join(unsigned char prefix[64], const unsigned char x[32],
                              const unsigned char y[32]) {
  memcpy(prefix, x, 32);
  memcpy(prefix + 32, y, 32);
}

#endif
