/* Sums of 64-bit products modulo 2^128, with or without the compiler's 128-bit type. */
#ifndef PACE25519_WIDE_H
#define PACE25519_WIDE_H

#include <stdint.h>

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 wide;
#define WIDE_ZERO 0

static inline uint64_t wide_low(wide x) { return (uint64_t)x; }
static inline uint64_t wide_high(wide x) { return (uint64_t)(x >> 64); }
static inline wide wide_mul_add(uint64_t a, uint64_t b, wide c) { return (wide)a * b + c; }

#else
typedef struct {
  uint64_t low, high;
} wide;
/* clang-format off */
#define WIDE_ZERO {0, 0}
/* clang-format on */

static inline uint64_t wide_low(wide x) { return x.low; }
static inline uint64_t wide_high(wide x) { return x.high; }

/* A product of 32-bit halves has room for two more halves, so no carry needs a comparison. */
static inline wide wide_mul_add(uint64_t a, uint64_t b, wide c) {
  const uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
  const uint64_t bottom = a0 * b0 + (uint32_t)c.low;
  const uint64_t left = a1 * b0 + (bottom >> 32) + (c.low >> 32);
  const uint64_t right = a0 * b1 + (uint32_t)left;
  return (wide){right << 32 | (uint32_t)bottom, a1 * b1 + (left >> 32) + (right >> 32) + c.high};
}
#endif

#endif
