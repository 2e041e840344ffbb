/* Multi-scalar multiplication by Straus's method with fixed windows (ge_windows.h).

   The lanes are used both ways. With a point in each, they make small tables of multiples. Then,
   with a digit position in each, they add one point's multiples to the sums. */
#include "ge_methods.h"
#include "ge_windows.h"

/* Sets multiples[j][TABLE_TOP + k] to k times lane j of q, for each k but 0. */
static void fill_tables(quad_addend multiples[LANES][TABLE_LENGTH], const ge_lanes_niels *q) {
  ge_lanes multiple;

  ge_lanes_from_niels(&multiple, q);
  for (int k = 1; k <= TABLE_TOP; k++) {
    quad_addend *entry[LANES];
    ge_lanes_addend addend;
    for (int j = 0; j < LANES; j++) entry[j] = &multiples[j][TABLE_TOP + k];
    ge_lanes_to_addend(&addend, &multiple);
    if (k < TABLE_TOP) ge_lanes_add_niels(&multiple, q, NULL);
    ge_lanes_scatter_addends(entry, &addend);
    for (int j = 0; j < LANES; j++) quad_negate_addend(&multiples[j][TABLE_TOP - k], entry[j]);
  }
}

static void add_multiples_vartime(ge_lanes sums[TABLE_PASSES], quad_addend multiples[TABLE_LENGTH],
                                  const sc *scalar) {
  for (int pass = 0; pass < TABLE_PASSES; pass++) {
    quad_addend *entry[LANES];
    ge_lanes_addend addend;
    digits digit;

    booth_digits(&digit, scalar, pass * LANES * TABLE_WIDTH, TABLE_WIDTH);
    if (lanes_are_zero(&digit.absolute)) continue;
    const lanes index = TABLE_TOP + (digit.absolute ^ digit.negative) - digit.negative;
    UNROLL
    for (int j = 0; j < LANES; j++) entry[j] = &multiples[index[j]];
    ge_lanes_gather_addends(&addend, entry);
    ge_lanes_add_addend(&sums[pass], &addend);
  }
}

void ge_small_tables_vartime(quad *total, const ge_term *terms, size_t count, ge_scratch *scratch) {
  small_tables *w = (void *)scratch;
  quad_packed neutral = quad_neutral, *everywhere[LANES];

  for (int j = 0; j < LANES; j++) {
    w->multiples[j][TABLE_TOP] = quad_neutral_addend;
    everywhere[j] = &neutral;
  }
  for (int pass = 0; pass < TABLE_PASSES; pass++) ge_lanes_gather(&w->sums[pass], everywhere);

  for (size_t first = 0; first < count; first += LANES) {
    ge_lanes_niels points;
    niels_of_terms(&points, terms + first, count - first);
    fill_tables(w->multiples, &points);
    for (size_t j = 0; j < LANES && first + j < count; j++)
      add_multiples_vartime(w->sums, w->multiples[j], &terms[first + j].scalar);
  }
  for (int pass = TABLE_PASSES - 1; pass >= 0; pass--)
    ge_windows_join(total, &w->sums[pass], TABLE_WIDTH);
}
