/* Radix 2^25.5: limb i has weight 2^ceil(25.5 i), so even limbs hold 26 bits and odd limbs 25.
   REDUCED: even limbs below 2^26, odd limbs below 2^25 + 2^18.
   LOOSE, with NEON: even limbs below 2^32 / 19, odd limbs below 2^32 / 38. Otherwise reduced. */
#ifndef PACE25519_FE_LIMBS_H
#define PACE25519_FE_LIMBS_H

#include <stdint.h>

#include "checked.h"

#define FE_LIMBS 10

typedef uint32_t fe_limb;
typedef struct {
  fe_limb limb[FE_LIMBS];
  CHECKED(int bound;)
} fe;

/* The n bits from bit `at` of the number high * 2^64 + low, for 0 < at < 64. */
#define FE_BITS(low, high, at, n) \
  (uint32_t)(((uint64_t)(low) >> (at) | (uint64_t)(high) << (64 - (at))) & ((1UL << (n)) - 1))

/* clang-format off */
#define FE(w0, w1, w2, w3)                                                                \
  {{(uint32_t)((w0) & 0x3ffffff), FE_BITS(w0, 0, 26, 25), FE_BITS(w0, w1, 51, 26),        \
    FE_BITS(w1, 0, 13, 25), FE_BITS(w1, 0, 38, 26), (uint32_t)((w2) & 0x1ffffff),         \
    FE_BITS(w2, 0, 25, 26), FE_BITS(w2, w3, 51, 25), FE_BITS(w3, 0, 12, 26),              \
    FE_BITS(w3, 0, 38, 25)}}
/* clang-format on */

#endif
