/* Multiples of a point that has a table, as one independent sum in each lane, by signed combs (Lim
   and Lee's, with Hamburg's signs).

   An odd n below 2^D is the sum of D terms +-2^i, where bit i of (n - 1) / 2 + 2^(D - 1) is set for
   a plus. A comb has w teeth, which are LANES bits apart. Its 2^(w - 1) entries are the sums of the
   teeth's terms in which the top one is positive, and the other sums are their negatives. No sum is
   zero, and there is no carry.

   All lanes read the same comb, which keeps the table small. Each takes the terms one bit above the
   last lane's, so LANES - 1 doublings join them. A comb serves LANES w bits, and is one row of a
   table. Its entries lie in order, one to a lane.

   Where the last comb would be mostly idle, the first ones are made wide instead: each has one more
   tooth, and fills two rows. */
#ifndef PACE25519_GE_FIXED_H
#define PACE25519_GE_FIXED_H

#include "ge_lanes.h"
#include "secret.h"

#define ge_base_table CRYPTO_NAMESPACE(ge_base_table)
#define ge_base_lookup CRYPTO_NAMESPACE(ge_base_lookup)
#define ge_fixed_join CRYPTO_NAMESPACE(ge_fixed_join)
#define ge_fixed_prepare CRYPTO_NAMESPACE(ge_fixed_prepare)
#define ge_fixed_double_mult_vartime CRYPTO_NAMESPACE(ge_fixed_double_mult_vartime)

/* Enough combs for a number below 2L, which has one bit more than a scalar. */
#define FIXED_COMBS(window, wide) ((SC_BITS - LANES * (wide)) / (LANES * (window)) + 1)

enum { BASE_COMBS = FIXED_COMBS(BASE_WINDOW, BASE_WIDE_COMBS) };
/* From the back end. */
extern const ge_lanes_niels ge_base_table[BASE_COMBS + BASE_WIDE_COMBS][ROW_LENGTH(BASE_WINDOW)];

enum { KEY_COMBS = FIXED_COMBS(KEY_WINDOW, 0) };
typedef struct {
  ge_lanes_niels entry[KEY_COMBS][ROW_LENGTH(KEY_WINDOW)];
} CRYPTO_ALIGN(64) ge_fixed_table;

typedef struct {
  unsigned combs, window, wide;
} fixed_shape;

#define BASE_SHAPE ((fixed_shape){BASE_COMBS, BASE_WINDOW, BASE_WIDE_COMBS})
#define KEY_SHAPE ((fixed_shape){KEY_COMBS, KEY_WINDOW, 0})

ALWAYS_INLINE unsigned fixed_teeth(fixed_shape s, unsigned comb) {
  return s.window + (comb < s.wide);
}

ALWAYS_INLINE unsigned fixed_first_row(fixed_shape s, unsigned comb) {
  return comb + (comb < s.wide ? comb : s.wide);
}

ALWAYS_INLINE unsigned fixed_first_bit(fixed_shape s, unsigned comb) {
  return LANES * ((s.window - 1) * comb + fixed_first_row(s, comb));
}

/* One comb's digits. */
typedef struct {
  lanes entry, negative; /* negative is a mask */
} fixed_digits;

enum { FIXED_WORDS = SC_WORDS + 2 };

/* Bit i + 1 of r is set if term i has a plus, for n = a, or a + L if a is even. The bits of
   (n - 1) / 2 + 2^(D - 1) are those of n + 2^D, from bit 1. */
ALWAYS_INLINE void fixed_signs(uint64_t r[FIXED_WORDS], const sc *a, fixed_shape s) {
  const uint64_t even = secret_mask(~a->word[0] & 1);
  const unsigned terms = fixed_first_bit(s, s.combs);
  sc_double_word sum = 0;

  for (int i = 0; i < SC_WORDS; i++) {
    sum = (sum >> 64) + a->word[i] + (even & sc_order.word[i]);
    r[i] = (uint64_t)sum;
  }
  r[SC_WORDS] = r[SC_WORDS + 1] = 0;
  r[terms / 64] |= UINT64_C(1) << terms % 64;
}

/* From the signs of a comb's teeth, at every LANES-th bit. Each step halves the gaps. */
ALWAYS_INLINE void fixed_digits_of(fixed_digits *r, const lanes *signs, unsigned teeth) {
  lanes x = *signs & UINT64_MAX / ((1 << LANES) - 1);
  UNROLL
  for (unsigned joined = 1; joined < 8; joined *= 2) {
    const uint64_t groups = UINT64_MAX / (UINT64_MAX >> (64 - 2 * joined * LANES));
    x = (x | x >> joined * (LANES - 1)) & groups * ((1 << 2 * joined) - 1);
  }
  r->negative = (x >> (teeth - 1) & 1) - 1;
  /* Or clang loads the next line's constant under a secret mask. */
  __asm__("" : "+m"(r->negative));
  r->entry = (x ^ r->negative) & ((1U << (teeth - 1)) - 1);
}

/* The digits of a, or of a + L if a is even, in constant time. */
ALWAYS_INLINE void ge_fixed_recode(fixed_digits *digits, const sc *a, fixed_shape s) {
  uint64_t odd[FIXED_WORDS];

  fixed_signs(odd, a, s);
  for (unsigned comb = 0; comb < s.combs; comb++) {
    const unsigned at = 1 + fixed_first_bit(s, comb);
    const uint64_t bits = odd[at / 64] >> at % 64 | odd[at / 64 + 1] << 1 << (63 - at % 64);
    const lanes signs = bits >> lane_numbers;
    fixed_digits_of(&digits[comb], &signs, fixed_teeth(s, comb));
  }
}

/* r = the signed entries of one of B's combs. It loads the whole comb. */
void ge_base_lookup(ge_lanes_niels *r, unsigned comb, const fixed_digits *digits);
/* r = the sum of all lanes, with lane j doubled j times. */
void ge_fixed_join(ge_extended *r, const ge_lanes *p);

void ge_fixed_prepare(ge_fixed_table *table, const ge_extended *p);
/* r = aP + bB, up to a point of small order: adding L to a matters if P has a small-order part. */
void ge_fixed_double_mult_vartime(ge_extended *r, const sc *a, const ge_fixed_table *p,
                                  const sc *b);

#endif
