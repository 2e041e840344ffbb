/* Part 3 of verify_rule.h, as it is written. */
#include "verify.h"

unsigned verify_equation_vartime(const sc *s, const sc *h, const ge_extended minus_ar[2],
                                 unsigned exact) {
  ge_extended expected_r;
  verify_expected_r_vartime(&expected_r, s, h, &minus_ar[0]);
  return verify_matches(&expected_r, &minus_ar[1], exact);
}
