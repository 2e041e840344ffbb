/* Fixed-base multiplication for a secret scalar. Each lane adds one entry from every row of B's
   table, and then the lanes are summed. ge_fixed.h describes the digits and the table. */
#include "ge_fixed.h"
#include "stack.h"

OWN_FRAME void ge_fixed_join(ge_extended *r, const ge_lanes *p) {
  quad_packed last, unwanted, *points[LANES];
  quad_addend part[LANES];
  quad sum;

  ge_lanes_to_quad_addends(part, p);
  for (int j = 0; j < LANES; j++) points[j] = j == LANES - 1 ? &last : &unwanted;
  ge_lanes_scatter(points, p);
  quad_unpack(&sum, &last);
  for (int j = LANES - 2; j >= 0; j--) {
    quad_double(&sum);
    quad_add(&sum, &part[j]);
  }
  quad_to_extended(r, &sum);
}

/* Its frame and the join's take turns, which leaves 2 KiB less stack to wipe. */
OWN_FRAME static void add_rows(ge_lanes *sum, const sc *a) {
  fixed_digits digits[BASE_ROWS];
  ge_lanes_niels entry;

  ge_fixed_recode(digits, a, BASE_WINDOW, BASE_ROWS);
  for (int row = 0; row < BASE_ROWS; row++) {
    ge_lanes_lookup(&entry, ge_base_table[row], &digits[row].entry);
    ge_lanes_negate_niels_if(&entry, &digits[row].negative);
    if (row == 0) ge_lanes_from_niels(sum, &entry);
    else ge_lanes_add_niels(sum, &entry, row + 1 < BASE_ROWS ? ge_base_table[row + 1] : NULL);
  }
}

void ge_base_mult(ge_projective *r, const sc *a) {
  ge_lanes sum;
  ge_extended total;

  add_rows(&sum, a);
  ge_fixed_join(&total, &sum);
  *r = total.xyz;
}
