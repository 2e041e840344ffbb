/* Fixed-base multiplication by combs, in the least code. */
#include "ge_combs.h"

void ge_base_mult(ge_projective *r, const sc *a) {
  const ge_comb_term term = {a, &ge_base_combs};
  ge_extensible sum;
  ge_combs_sum(&sum, &term, 1, ge_comb_lookup);
  *r = sum.xyz;
}
