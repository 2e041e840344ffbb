/* One multiple of B in each lane, from the table of ge_fixed.h. A single multiplication gives each
   lane one of the LANES passes over that table. Here every lane makes all the passes for its own
   scalar, with a doubling between them, so there is nothing to join. */
#include "fe_lanes.h"
#include "ge_fixed.h"
#include "many.h"

static void read_digits(fixed_digits *r, const lanes signs[FIXED_WORDS], unsigned row,
                        unsigned pass) {
  lanes teeth = {0};
  UNROLL
  for (unsigned k = 0; k < BASE_WINDOW; k++) {
    const unsigned at = 1 + (row * BASE_WINDOW + k) * LANES + pass;
    teeth |= (signs[at / 64] >> at % 64 & 1) << k;
  }
  fixed_digits_of(r, &teeth, BASE_WINDOW);
}

OWN_FRAME static void add_passes(ge_lanes *sum, const lanes signs[FIXED_WORDS]) {
  fixed_digits digits;
  ge_lanes_niels entry;

  for (unsigned pass = LANES; pass--;) {
    for (unsigned row = 0; row < BASE_ROWS; row++) {
      read_digits(&digits, signs, row, pass);
      ge_lanes_lookup(&entry, ge_base_table[row], &digits.entry);
      ge_lanes_negate_niels_if(&entry, &digits.negative);
      if (row == 0 && pass == LANES - 1) ge_lanes_from_niels(sum, &entry);
      else ge_lanes_add_niels(sum, &entry, NULL);
    }
    if (pass) ge_lanes_add(sum, sum);
  }
}

/* For up to LANES of them. The first fills the other lanes. */
OWN_FRAME static void in_lanes(ge_projective r[], const sc a[], size_t count) {
  quad_packed points[LANES], *each[LANES];
  lanes signs[FIXED_WORDS];
  ge_lanes sum;

  for (size_t j = 0; j < LANES; j++) {
    uint64_t own[FIXED_WORDS];
    fixed_signs(own, &a[j < count ? j : 0], BASE_WINDOW, BASE_ROWS);
    for (int k = 0; k < FIXED_WORDS; k++) signs[k][j] = own[k];
  }
  add_passes(&sum, signs);

  quad_addresses(each, points);
  ge_lanes_scatter(each, &sum);
  for (size_t j = 0; j < count; j++) {
    ge_extended p;
    quad q;
    quad_unpack(&q, &points[j]);
    quad_to_extended(&p, &q);
    r[j] = p.xyz;
  }
}

void ge_base_mult_many(ge_projective r[], const sc a[], size_t count) {
  size_t i = 0;
  for (; i + FEWEST_COMBS <= count; i += LANES)
    in_lanes(r + i, a + i, count - i < LANES ? count - i : LANES);
  for (; i < count; i++) ge_base_mult(&r[i], &a[i]);
}
