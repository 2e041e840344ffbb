/* SHA-512's padding (FIPS 180-4, section 5.1.2). Whole blocks stay where they lie. */
#ifndef PACE25519_SHA512_PADDING_H
#define PACE25519_SHA512_PADDING_H

#include <string.h>

#include "bytes.h"

enum { SHA512_BLOCK = 128, SHA512_PIECES = 3 };

/* A padded input, as pieces of whole blocks: one with the prefix, the body, and the end. All but
   the last may be empty. */
typedef struct {
  const unsigned char *start[SHA512_PIECES];
  unsigned long long size[SHA512_PIECES];
  unsigned char head[SHA512_BLOCK], tail[2 * SHA512_BLOCK];
} sha512_padded;

/* For an input of `before` bytes in whole blocks, which are left out, then a prefix below 128
   bytes, then m. r points into m, and into itself. */
static inline void sha512_pad(sha512_padded *r, uint64_t before, const unsigned char *prefix,
                              size_t prefix_size, const unsigned char *m, unsigned long long mlen) {
  enum { LENGTH_FIELD = 16 };
  const uint64_t total = before + prefix_size + mlen;
  const int has_head = prefix_size && prefix_size + mlen >= SHA512_BLOCK;
  size_t used = prefix_size;

  if (used) memcpy(has_head ? r->head : r->tail, prefix, used);
  if (has_head) {
    const size_t missing = SHA512_BLOCK - used;
    memcpy(r->head + used, m, missing);
    m += missing;
    mlen -= missing;
    used = 0;
  }

  const size_t rest = (size_t)(mlen % SHA512_BLOCK);
  if (rest) memcpy(r->tail + used, m + (mlen - rest), rest);
  used += rest;

  const size_t padded = used + 1 + LENGTH_FIELD <= SHA512_BLOCK ? SHA512_BLOCK : 2 * SHA512_BLOCK;
  memset(r->tail + used, 0, padded - used);
  r->tail[used] = 0x80;
  store64_be(r->tail + padded - 16, total >> 61);
  store64_be(r->tail + padded - 8, total << 3);

  r->start[0] = r->head, r->size[0] = has_head ? SHA512_BLOCK : 0;
  r->start[1] = m, r->size[1] = mlen - rest;
  r->start[2] = r->tail, r->size[2] = padded;
}

#endif
