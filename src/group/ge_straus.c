/* Straus's method with signed sliding windows, the paper's section 5: all scalars share one chain
   of doublings. B's multiples are precomputed, so its window is wider than that of the other
   points, whose multiples cost time on every call. A second table, for 2^128 B, lets b take part in
   a chain of half the length. ge_sum.h supplies the arithmetic. */
#include "config.h"
#include "ge_sum.h"

#if WINDOW_B > BASE_ODD_MULTIPLES_WINDOW
#error "WINDOW_B is wider than the table of odd multiples"
#endif

enum { MULTIPLES = 1 << (WINDOW_A - 2), PART_BITS = 256 / BASE_PARTS };

/* table[k][MULTIPLES + i] = (2i + 1) times point k, for i from -MULTIPLES to MULTIPLES - 1. The
   points take turns, so that the work on one overlaps the waiting of another. */
static void odd_multiples(ge_addend table[][2 * MULTIPLES], const ge_term *terms, int count) {
  ge_sum sum[STRAUS_TERMS], doubled[STRAUS_TERMS];
  ge_addend twice[STRAUS_TERMS];

  for (int k = 0; k < count; k++) {
    sum_set(&sum[k], &terms[k].point.xyz, &terms[k].point.t);
    doubled[k] = sum[k];
    sum_double(&doubled[k]);
  }
  for (int k = 0; k < count; k++) sum_to_addend(&twice[k], &doubled[k]);
  for (int i = 0; i < MULTIPLES; i++) {
    for (int k = 0; i && k < count; k++) sum_add(&sum[k], &twice[k]);
    for (int k = 0; k < count; k++) sum_to_addend(&table[k][MULTIPLES + i], &sum[k]);
  }
  for (int k = 0; k < count; k++) {
    for (int i = 0; i < MULTIPLES; i++)
      addend_negate(&table[k][MULTIPLES - 1 - i], &table[k][MULTIPLES + i]);
  }
}

void ge_straus_vartime(ge_extended *r, const ge_term *terms, int count, const sc *b) {
  const ge_projective neutral = {fe_zero, fe_one, fe_one};
  ge_addend multiples[STRAUS_TERMS][2 * MULTIPLES];
  int8_t digit[STRAUS_TERMS][256], b_digit[256];
  ge_sum sum;

  if (STRAUS_TERMS == 1) count = 1; /* so that the compiler leaves out the loops over terms */
  int length = sc_sliding_windows_vartime(b_digit, b, WINDOW_B);
  if (length > PART_BITS) length = PART_BITS;
  for (int k = 0; k < count; k++) {
    const int digits = sc_sliding_windows_vartime(digit[k], &terms[k].scalar, WINDOW_A);
    if (digits > length) length = digits;
  }
  odd_multiples(multiples, terms, count);

  sum_set(&sum, &neutral, &fe_zero);
  for (int i = length - 1; i >= 0; i--) {
    for (int k = 0; k < count; k++) {
      if (digit[k][i]) sum_add(&sum, &multiples[k][MULTIPLES + (digit[k][i] - 1) / 2]);
    }
    for (int part = 0; part < BASE_PARTS && i < PART_BITS; part++) {
      const int8_t d = b_digit[PART_BITS * part + i];
      if (d) sum_add_entry_vartime(&sum, &base_odd_multiples[part][(d < 0 ? -d : d) / 2], d < 0);
    }
    if (i) sum_double(&sum);
  }
  sum_get(r, &sum);
}
