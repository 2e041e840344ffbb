/* Multi-scalar multiplication in lanes. Tables cost additions for each point, and buckets for each
   digit position, so buckets pay only when the points are many. */
#include "ge_multi_mult.h"

#include "ge_methods.h"

void ge_multi_mult_vartime(ge_completed *r, ge_term *terms, size_t count, ge_scratch *scratch) {
  ge_extended result;
  quad total;

  quad_unpack(&total, &quad_neutral);
  if (count <= TABLE_TERMS) ge_small_tables_vartime(&total, terms, count, scratch);
  else ge_pippenger_vartime(&total, terms, count, scratch);
  quad_to_extended(&result, &total);
  ge_from_projective(r, &result.xyz);
}
