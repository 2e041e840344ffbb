/* Fixed-base multiplication for a secret scalar. Each lane adds one entry from every comb of B's
   table, and then the lanes are summed. ge_fixed.h describes the digits and the table. */
#include "ge_fixed.h"
#include "stack.h"

OWN_FRAME void ge_base_lookup(ge_lanes_niels *r, unsigned comb, const fixed_digits *digits) {
  const unsigned row = fixed_first_row(BASE_SHAPE, comb), entries = 1 << (BASE_WINDOW - 1);
  const lanes within_row = digits->entry & (entries - 1);

  ge_lanes_lookup(r, ge_base_table[row], &within_row);
  if (fixed_teeth(BASE_SHAPE, comb) > BASE_WINDOW) {
    /* Volatile, or the compiler could load under the mask and skip memory. */
    const volatile lanes in_second = -(digits->entry >> (BASE_WINDOW - 1));
    const lanes mask = in_second;
    ge_lanes_niels second;
    lanes *to = (lanes *)r, *from = (lanes *)&second;

    ge_lanes_lookup(&second, ge_base_table[row + 1], &within_row);
    UNROLL
    for (size_t i = 0; i < sizeof *r / sizeof *to; i++) to[i] ^= mask & (to[i] ^ from[i]);
  }
  ge_lanes_negate_niels_if(r, &digits->negative);
}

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
OWN_FRAME static void add_combs(ge_lanes *sum, const sc *a) {
  fixed_digits digits[BASE_COMBS];
  ge_lanes_niels entry;

  ge_fixed_recode(digits, a, BASE_SHAPE);
  for (unsigned comb = 0; comb < BASE_COMBS; comb++) {
    const unsigned next = fixed_first_row(BASE_SHAPE, comb + 1);
    ge_base_lookup(&entry, comb, &digits[comb]);
    if (comb == 0) ge_lanes_from_niels(sum, &entry);
    else ge_lanes_add_niels(sum, &entry, comb + 1 < BASE_COMBS ? ge_base_table[next] : NULL);
  }
}

void ge_base_mult(ge_projective *r, const sc *a) {
  ge_lanes sum;
  ge_extended total;

  add_combs(&sum, a);
  ge_fixed_join(&total, &sum);
  *r = total.xyz;
}
