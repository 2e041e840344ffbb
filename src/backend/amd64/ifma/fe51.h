/* Field elements in the 64-bit lanes of AVX-512, in radix 2^51. Single elements (fe) are in radix
   2^64, on the ADX back end, and the conversions here assume that.

   REDUCED: no limb is above that of 2p. So it fits the multiplier's 52 bits, and 2p - a is reduced
   too. LOOSE: limbs below 2^61, as a product is before its carries. A bound belongs to a type, not
   to a value's history. No function's timing depends on an element. */
#ifndef PACE25519_FE51_H
#define PACE25519_FE51_H

#include <stddef.h>
#include <stdint.h>

#include "fe.h"
#include "hints.h"
#include "needs.h"
#include "secret.h"

#define fe8_mul CRYPTO_NAMESPACE(fe8_mul)
#define fe8_square_times CRYPTO_NAMESPACE(fe8_square_times)
#define fe8_square_two_times CRYPTO_NAMESPACE(fe8_square_two_times)

/* gcc's and clang's own vector types, on which C's operators work lane by lane. */
typedef uint64_t lanes __attribute__((vector_size(64), aligned(64)));
typedef uint64_t four_lanes __attribute__((vector_size(32), aligned(32)));

/* Eight elements, reduced or loose. */
typedef struct {
  lanes limb[5];
} fe8;
typedef struct {
  lanes limb[5];
} fe8_loose;

#define LIMB_MASK ((UINT64_C(1) << 51) - 1)
#define LIMB_OF_2P(i) (2 * (LIMB_MASK - ((i) ? 0 : 18)))

/* r = a b. r may not be a or b. */
void fe8_mul(fe8 *r, const fe8 *a, const fe8 *b);
/* r = r^(2^n), for a public n >= 1. */
void fe8_square_times(fe8 *r, unsigned n);
/* The same for r[0] and r[1], each of which works while the other waits. */
void fe8_square_two_times(fe8 *r, unsigned n);

/* Limb i of a. In: any four words. Out: reduced, since bit 255 adds only 19 to limb 0. */
ALWAYS_INLINE uint64_t fe_limb51(const fe *a, int i) {
  const int word = 51 * i / 64, at = 51 * i % 64;
  const uint64_t above = at + 51 > 64 ? a->limb[word + 1] << (64 - at) : 0;
  const uint64_t wrapped = i ? 0 : 19 & secret_mask((unsigned)(a->limb[3] >> 63));
  return ((a->limb[word] >> at | above) & LIMB_MASK) + wrapped;
}

/* In: loose. Out: reduced, since the top limb keeps 51 bits and gains fewer than 11. */
ALWAYS_INLINE void fe_from_limbs51(fe *r, uint64_t l0, uint64_t l1, uint64_t l2, uint64_t l3,
                                   uint64_t l4) {
  l0 += 19 * (l4 >> 51);
  l1 += l0 >> 51;
  l2 += l1 >> 51;
  l3 += l2 >> 51;
  l4 = (l4 & LIMB_MASK) + (l3 >> 51);
  *r = (fe)FE((l0 & LIMB_MASK) | l1 << 51, (l1 & LIMB_MASK) >> 13 | l2 << 38,
              (l2 & LIMB_MASK) >> 26 | l3 << 25, (l3 & LIMB_MASK) >> 39 | l4 << 12);
}

/* r = one lane of a, which may have any number of lanes. */
#define FE_FROM_LANE(r, a, lane)                                                 \
  fe_from_limbs51(r, (a)->limb[0][lane], (a)->limb[1][lane], (a)->limb[2][lane], \
                  (a)->limb[3][lane], (a)->limb[4][lane])

ALWAYS_INLINE void fe8_set_lane(fe8 *r, int lane, const fe *a) {
  UNROLL
  for (int i = 0; i < 5; i++) r->limb[i][lane] = fe_limb51(a, i);
}

#endif
