/* Four field elements, one in each 64-bit lane of AVX2, in radix 2^25.5. Single elements (fe) are
   in radix 2^64, on the ADX back end, and the conversions here assume that.

   REDUCED: even limbs below 2^26 + 2^15, odd limbs below 2^25 + 2^15. An element of MAGNITUDE n has
   limbs at most n times that. No function's timing depends on an element. */
#ifndef PACE25519_FE4_H
#define PACE25519_FE4_H

#include <stddef.h>
#include <stdint.h>

#include "fe.h"
#include "hints.h"
#include "needs.h"

#define fe4_mul CRYPTO_NAMESPACE(fe4_mul)
#define fe5_square_times CRYPTO_NAMESPACE(fe5_square_times)
#define fe4_from_elements CRYPTO_NAMESPACE(fe4_from_elements)
#define fe4_to_elements CRYPTO_NAMESPACE(fe4_to_elements)

/* gcc's and clang's own vector type, on which C's operators work lane by lane. */
typedef uint64_t lanes __attribute__((vector_size(32), aligned(32)));

/* These stand in for <immintrin.h>, which would take most of the time to compile each file. */

/* Each number names a lane: 0 to 3 are those of a, and 4 to 7 those of b. */
#ifdef __clang__
#define LANES_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANES_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (lanes){__VA_ARGS__})
#endif

/* The products of the lanes' low halves. */
ALWAYS_INLINE lanes lanes_mul_32(lanes a, lanes b) {
  typedef int words __attribute__((vector_size(32)));
  return (lanes)__builtin_ia32_pmuludq256((words)a, (words)b);
}

/* The form for memory: each lane of pair i holds limb 2i in its low half, and 2i + 1 in its high.
 */
typedef struct {
  lanes pair[5];
  CHECKED(int magnitude;)
} fe4;

/* The form that the multiplier reads: each limb has a vector to itself. A chain of products stays
   in this form, so that it does not unpack what it has just packed. */
typedef struct {
  lanes limb[10];
} fe4_wide;

#ifdef CHECK_BOUNDS /* an fe4's level is its magnitude */
#define bounds_fe4 CRYPTO_NAMESPACE(bounds_fe4)
extern const bounds_type bounds_fe4;
#define fe4_magnitude(a) bounds_of(&bounds_fe4, a, __func__)
#define fe4_require(a, magnitude) bounds_require(&bounds_fe4, a, magnitude, __func__)
#define fe4_declare(r, magnitude) bounds_declare(&bounds_fe4, r, magnitude, __func__)
#endif

/* r = a b. In: a of magnitude 4, b of magnitude 2. Out: reduced. r may not be a or b. */
void fe4_mul(fe4 *r, const fe4 *a, const fe4 *b);
/* Raises r and a fifth element to the power 2^n, for a public n >= 1. In and out: reduced. */
void fe5_square_times(fe4_wide *r, fe *fifth, unsigned n);

/* In and out: reduced, as each side defines it. */
void fe4_from_elements(fe4_wide *r, const fe a[4]);
void fe4_to_elements(fe r[4], const fe4_wide *a);

ALWAYS_INLINE void fe4_pack(fe4 *r, const fe4_wide *a) {
  CHECKED(fe4_declare(r, 1));
  UNROLL
  for (size_t i = 0; i < 5; i++) r->pair[i] = a->limb[2 * i] | a->limb[2 * i + 1] << 32;
}

ALWAYS_INLINE void fe4_unpack(fe4_wide *r, const fe4 *a) {
  CHECKED(fe4_require(a, 1));
  UNROLL
  for (size_t i = 0; i < 5; i++) {
    r->limb[2 * i] = a->pair[i] & UINT32_MAX;
    r->limb[2 * i + 1] = a->pair[i] >> 32;
  }
}

/* Pair i of -a, as 2p - a. In: reduced. Out: magnitude 2. */
ALWAYS_INLINE lanes fe4_negated_pair(lanes pair, int i) {
  return (UINT64_C(0x3fffffe) << 32 | (i ? 0x7fffffe : 0x7ffffda)) - pair;
}

/* The magnitudes add. */
ALWAYS_INLINE void fe4_add(fe4 *r, const fe4 *a, const fe4 *b) {
  CHECKED(fe4_declare(r, fe4_magnitude(a) + fe4_magnitude(b)));
  UNROLL
  for (int i = 0; i < 5; i++) r->pair[i] = a->pair[i] + b->pair[i];
}

/* In: b reduced. Out: a's magnitude plus 2. */
ALWAYS_INLINE void fe4_sub(fe4 *r, const fe4 *a, const fe4 *b) {
  CHECKED(fe4_require(b, 1), fe4_declare(r, fe4_magnitude(a) + 2));
  UNROLL
  for (int i = 0; i < 5; i++) r->pair[i] = a->pair[i] + fe4_negated_pair(b->pair[i], i);
}

/* All ten limbs pass their excess to the next at the same time, so no carry waits for another.
   In: magnitude 32, so that no excess reaches 64. Out: reduced. */
ALWAYS_INLINE void fe4_carry(fe4 *a) {
  CHECKED(fe4_require(a, 32), fe4_declare(a, 1));
  typedef uint32_t limbs __attribute__((vector_size(32)));
  lanes incoming = lanes_mul_32(a->pair[4] >> 57, (lanes){19, 19, 19, 19});
  UNROLL
  for (int i = 0; i < 5; i++) {
    const lanes pair = a->pair[i], even_excess = (lanes)((limbs)(pair << 32) >> 26);
    a->pair[i] = (pair & 0x1ffffff03ffffff) + even_excess + incoming;
    incoming = pair >> 57;
  }
}

/* b in the lanes where the mask's top bit is set, and a in the others. With AVX-512, compilers turn
   the intrinsic, or the same in C, into a load or store under the secret mask, which may skip
   memory. */
ALWAYS_INLINE lanes lanes_select(lanes a, lanes b, lanes mask) {
  lanes r;
  __asm__("vblendvpd {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(r) : "x"(a), "x"(b), "x"(mask));
  return r;
}

/* Transposes a 4 by 4 matrix: lane j of r_i is lane i of the j-th of a, b, c and d. */
ALWAYS_INLINE void lanes_transpose(lanes *r0, lanes *r1, lanes *r2, lanes *r3, lanes a, lanes b,
                                   lanes c, lanes d) {
  const lanes ab_even = LANES_SHUFFLE(a, b, 0, 4, 2, 6), ab_odd = LANES_SHUFFLE(a, b, 1, 5, 3, 7);
  const lanes cd_even = LANES_SHUFFLE(c, d, 0, 4, 2, 6), cd_odd = LANES_SHUFFLE(c, d, 1, 5, 3, 7);
  *r0 = LANES_SHUFFLE(ab_even, cd_even, 0, 1, 4, 5);
  *r1 = LANES_SHUFFLE(ab_odd, cd_odd, 0, 1, 4, 5);
  *r2 = LANES_SHUFFLE(ab_even, cd_even, 2, 3, 6, 7);
  *r3 = LANES_SHUFFLE(ab_odd, cd_odd, 2, 3, 6, 7);
}

#endif
