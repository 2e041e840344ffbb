/* SHA-512 on top of crypto_hashblocks_sha512, in constant space. */
#ifndef PACE25519_SHA512_H
#define PACE25519_SHA512_H

#include <stddef.h>

#include "sha512_padding.h"

#define sha512_compress CRYPTO_NAMESPACE(sha512_compress)
#define sha512_begin CRYPTO_NAMESPACE(sha512_begin)
#define sha512_add_blocks CRYPTO_NAMESPACE(sha512_add_blocks)
#define sha512_add_prefix CRYPTO_NAMESPACE(sha512_add_prefix)
#define sha512_end CRYPTO_NAMESPACE(sha512_end)
#define sha512_prefixed CRYPTO_NAMESPACE(sha512_prefixed)
#define sha512_several CRYPTO_NAMESPACE(sha512_several)

/* Adds every piece to the state, which is eight big-endian words. */
void sha512_compress(unsigned char state[64], const sha512_padded *input);

/* The digests of 1 to SHA512_SEVERAL inputs, which it uses up. Only their lengths are public. A
   directory that needs this links sha512_in_turn.c or sha512_lanes.c. */
enum { SHA512_SEVERAL = 8 };
void sha512_several(unsigned char digests[][64], sha512_padded inputs[], size_t count);

/* A hash that has taken whole blocks so far. */
typedef struct {
  unsigned char words[64];
  uint64_t length;
  sha512_padded last; /* scratch, where its owner can wipe it */
} sha512_state;

void sha512_begin(sha512_state *state);
/* For a size that is a multiple of SHA512_BLOCK. */
void sha512_add_blocks(sha512_state *state, const unsigned char *m, size_t size);
/* Adds the prefix's whole blocks, moves it past them, and returns the size of the rest. */
size_t sha512_add_prefix(sha512_state *state, const unsigned char **prefix, size_t size);
/* Ends the input with a prefix of any length and then m. The digest may overlap both. */
void sha512_end(unsigned char digest[64], sha512_state *state, const unsigned char *prefix,
                size_t prefix_size, const unsigned char *m, unsigned long long mlen);

/* digest = SHA-512(prefix, m) */
void sha512_prefixed(unsigned char digest[64], const unsigned char *prefix, size_t prefix_size,
                     const unsigned char *m, unsigned long long mlen);

static inline void sha512(unsigned char digest[64], const unsigned char *m,
                          unsigned long long mlen) {
  sha512_prefixed(digest, NULL, 0, m, mlen);
}

#endif
