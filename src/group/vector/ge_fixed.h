/* Multiples of a point that has a table, as one independent sum in each lane, by signed combs (Lim
   and Lee's, with Hamburg's signs).

   An odd n below 2^D is the sum of D terms +-2^i, where bit i of (n - 1) / 2 + 2^(D - 1) is set for
   a plus. A comb has w teeth, which are LANES bits apart. Its 2^(w - 1) entries are the sums of the
   teeth's terms in which the top one is positive, and the other sums are their negatives. No sum is
   zero, and there is no carry.

   All lanes read the same comb, which keeps the table small. Each takes the terms one bit above the
   last lane's, so LANES - 1 doublings join them. A row of a table is one comb, and serves LANES w
   bits. Its entries lie in order, one to a lane. */
#ifndef PACE25519_GE_FIXED_H
#define PACE25519_GE_FIXED_H

#include "ge_lanes.h"
#include "secret.h"

#define ge_base_table CRYPTO_NAMESPACE(ge_base_table)
#define ge_fixed_join CRYPTO_NAMESPACE(ge_fixed_join)
#define ge_fixed_prepare CRYPTO_NAMESPACE(ge_fixed_prepare)
#define ge_fixed_double_mult_vartime CRYPTO_NAMESPACE(ge_fixed_double_mult_vartime)

/* Enough rows for a number below 2L, which has one bit more than a scalar. */
#define FIXED_ROWS(window) (SC_BITS / (LANES * (window)) + 1)

enum { BASE_ROWS = FIXED_ROWS(BASE_WINDOW) };
/* From the back end. */
extern const ge_lanes_niels ge_base_table[BASE_ROWS][ROW_LENGTH(BASE_WINDOW)];

enum { KEY_ROWS = FIXED_ROWS(KEY_WINDOW) };
typedef struct {
  ge_lanes_niels entry[KEY_ROWS][ROW_LENGTH(KEY_WINDOW)];
} CRYPTO_ALIGN(64) ge_fixed_table;

/* One row's digits. */
typedef struct {
  lanes entry, negative; /* negative is a mask */
} fixed_digits;

enum { FIXED_WORDS = SC_WORDS + 2 };

/* Bit i + 1 of r is set if term i has a plus, for n = a, or a + L if a is even. The bits of
   (n - 1) / 2 + 2^(D - 1) are those of n + 2^D, from bit 1. */
ALWAYS_INLINE void fixed_signs(uint64_t r[FIXED_WORDS], const sc *a, unsigned window,
                               unsigned rows) {
  const uint64_t even = secret_mask(~a->word[0] & 1);
  sc_double_word sum = 0;

  for (int i = 0; i < SC_WORDS; i++) {
    sum = (sum >> 64) + a->word[i] + (even & sc_order.word[i]);
    r[i] = (uint64_t)sum;
  }
  r[SC_WORDS] = r[SC_WORDS + 1] = 0;
  r[LANES * window * rows / 64] |= UINT64_C(1) << LANES * window * rows % 64;
}

/* From the signs of a comb's teeth, with bit k for tooth k. */
ALWAYS_INLINE void fixed_digits_of(fixed_digits *r, const lanes *teeth, unsigned window) {
  const uint64_t half = UINT64_C(1) << (window - 1);
  r->negative = (lanes)((*teeth & half) == 0);
  /* Or clang loads the next line's constant under the comparison's secret mask. */
  __asm__("" : "+m"(r->negative));
  r->entry = (*teeth ^ r->negative) & (half - 1);
}

/* The digits of a, or of a + L if a is even, in constant time. */
ALWAYS_INLINE void ge_fixed_recode(fixed_digits *digits, const sc *a, unsigned window,
                                   unsigned rows) {
  uint64_t odd[FIXED_WORDS];

  fixed_signs(odd, a, window, rows);
  for (unsigned row = 0, at = 1; row < rows; row++, at += LANES * window) {
    const uint64_t bits = odd[at / 64] >> at % 64 | odd[at / 64 + 1] << 1 << (63 - at % 64);
    const lanes spread = bits >> lane_numbers;
    lanes field = {0};
    UNROLL
    for (unsigned k = 0; k < window; k++) field |= (spread >> LANES * k & 1) << k;
    fixed_digits_of(&digits[row], &field, window);
  }
}

/* r = the sum of all lanes, with lane j doubled j times. */
void ge_fixed_join(ge_extended *r, const ge_lanes *p);

void ge_fixed_prepare(ge_fixed_table *table, const ge_extended *p);
/* r = aP + bB, up to a point of small order: adding L to a matters if P has a small-order part. */
void ge_fixed_double_mult_vartime(ge_extended *r, const sc *a, const ge_fixed_table *p,
                                  const sc *b);

#endif
