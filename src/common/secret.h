/* Keeping the optimiser away from secrets, in plain C99. */
#ifndef PACE25519_SECRET_H
#define PACE25519_SECRET_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "bytes.h"

/* All ones if bit is 1, zero if it is 0. The volatile hides that there are only two results, which
   is what lets a compiler turn a masked select into a branch. */
static inline uint64_t secret_mask(unsigned bit) {
  volatile uint64_t mask = 0 - (uint64_t)bit;
  return mask;
}

/* A memset that survives dead-store elimination. */
static inline void secret_wipe(void *p, size_t size) {
  void *(*volatile set)(void *, int, size_t) = memset;
  set(p, 0, size);
}

/* A memcpy that the compiler cannot see into, so it never reads the source again in place of the
   copy. That matters where another thread may write the source. */
static inline void secret_snapshot(void *copy, const void *source, size_t size) {
  void *(*volatile take)(void *, const void *, size_t) = memcpy;
  take(copy, source, size);
}

/* 1 if the bytes, which are a multiple of 8, are all zero. Else 0. */
static inline unsigned secret_is_zero(const unsigned char *x, size_t size) {
  uint64_t any = 0;
  for (size_t i = 0; i < size; i += 8) any |= load64_le(x + i);
  return (unsigned)((~any & (any - 1)) >> 63);
}

/* r = x if bit is 1, and zeros if it is 0. For a multiple of 8 bytes. */
static inline void secret_copy_or_zero(unsigned char *r, const unsigned char *x, size_t size,
                                       unsigned bit) {
  const uint64_t keep = secret_mask(bit);
  for (size_t i = 0; i < size; i += 8) {
    uint64_t word;
    memcpy(&word, x + i, 8);
    word &= keep;
    memcpy(r + i, &word, 8);
  }
}

#endif
