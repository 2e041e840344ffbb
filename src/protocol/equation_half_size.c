/* Part 3 of verify_rule.h in half the doublings. With rho = tau h mod L, both below 2^127, test
   that (tau S) B - tau R - rho A has small order. Times 8, that is tau times the rule's point, in a
   group of prime order L that does not divide tau. So the verdict is the same for every input.

   For an exact rule, rho = tau h modulo 8L, which is the order of the whole group, and tau is odd.
   The point is then tau times the rule's, and is neutral only if that is. The idea is narya's. */
#include "verify.h"

unsigned verify_equation_vartime(const sc *s, const sc *h, const ge_extended minus_ar[2],
                                 unsigned exact) {
  ge_term a_and_r[2] = {{.point = minus_ar[0]}, {.point = minus_ar[1]}};
  ge_extended sum;
  ge_completed completed;
  sc tau_s;

  if (sc_split_vartime(&a_and_r[0].scalar, &a_and_r[1].scalar, h, exact))
    ge_negate(&a_and_r[0].point);
  sc_mul_add(&tau_s, &a_and_r[1].scalar, s, &sc_zero);
  ge_straus_vartime(&sum, a_and_r, 2, &tau_s);
  ge_from_projective(&completed, &sum.xyz);
  return verify_error_is_allowed(&completed, exact);
}
