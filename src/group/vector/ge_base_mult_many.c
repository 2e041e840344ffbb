/* One multiple of B in each lane, from the table of ge_fixed.h. A single multiplication gives each
   lane one of the LANES passes over that table. Here every lane makes all the passes for its own
   scalar, with a doubling between them, so there is nothing to join. */
#include "fe_lanes.h"
#include "ge_fixed.h"
#include "many.h"

static void read_digits(fixed_digits *r, const lanes signs[FIXED_WORDS], unsigned comb,
                        unsigned pass) {
  const unsigned at = 1 + fixed_first_bit(BASE_SHAPE, comb) + pass;
  const lanes own = signs[at / 64] >> at % 64 | signs[at / 64 + 1] << 1 << (63 - at % 64);
  fixed_digits_of(r, &own, fixed_teeth(BASE_SHAPE, comb));
}

OWN_FRAME static void add_passes(ge_lanes *sum, const lanes signs[FIXED_WORDS]) {
  fixed_digits digits;
  ge_lanes_niels entry;

  for (unsigned pass = LANES; pass--;) {
    for (unsigned comb = 0; comb < BASE_COMBS; comb++) {
      read_digits(&digits, signs, comb, pass);
      ge_base_lookup(&entry, comb, &digits);
      if (comb == 0 && pass == LANES - 1) ge_lanes_from_niels(sum, &entry);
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
    fixed_signs(own, &a[j < count ? j : 0], BASE_SHAPE);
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
