/* What the two methods of multi-scalar multiplication share. Scalars are cut into signed digits,
   and the lanes take consecutive digits of the same scalar. A method finds the sum of digit * point
   for each digit position, and doublings then join the positions. */
#ifndef PACE25519_GE_WINDOWS_H
#define PACE25519_GE_WINDOWS_H

#include "config.h"
#include "ge_lanes.h"
#include "hints.h"
#include "sc_words.h"

#define ge_windows_join CRYPTO_NAMESPACE(ge_windows_join)

#define GE_MAX_TERMS (2 * BATCH_CHUNK + 1)

/* total = 2^(LANES width) total + the sum of 2^(j width) * lane j. */
void ge_windows_join(quad *total, const ge_lanes *sums, int width);

/* The points of the first LANES terms. If there are fewer, the first fills the other lanes. */
static inline void niels_of_terms(ge_lanes_niels *r, const ge_term *terms, size_t count) {
  const ge_extended *p[LANES];
  for (size_t j = 0; j < LANES; j++) p[j] = &terms[j < count ? j : 0].point;
  ge_lanes_niels_from_affine(r, p);
}

/* A signed digit in each lane. */
typedef struct {
  lanes absolute, negative; /* negative is a mask */
} digits;

/* The digits of a from bit `at`, by Booth's rule: a digit's top bit counts negatively, and the bit
   below the digit positively. So each depends on width + 1 bits alone, and there is no carry.
   Scalars are below 2^SC_BITS, so digits that reach that bit leave no sign over. */
ALWAYS_INLINE void booth_digits(digits *r, const sc *a, int at, int width) {
  const uint64_t from_below = at ? word_from(a, (unsigned)at - 1) : a->word[0] << 1;
  /* Digits that fill the word push the last one's top bit out of it. */
  const uint64_t own =
      LANES * BUCKET_WIDTH(GE_MAX_TERMS) < 64 ? from_below >> 1 : word_from(a, (unsigned)at);
  const lanes shift = lane_numbers * (uint64_t)width;
  r->negative = -(own >> (width - 1) >> shift & 1);
  r->absolute = (((from_below >> shift ^ r->negative) & ((UINT64_C(1) << width) - 1)) + 1) >> 1;
}

#endif
