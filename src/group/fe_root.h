/* The square root of a ratio. The paper's section 5 merges the division into the root's one
   exponentiation: u v^3 (u v^7)^((p - 5) / 8) squares to u / v or to -u / v. Up to a fourth root of
   1 that is u (u v)^((p - 5) / 8), which takes fewer multiplications. */
#ifndef PACE25519_FE_ROOT_H
#define PACE25519_FE_ROOT_H

#include "curve_constants.h"

/* Given power = (u v)^((p - 5) / 8). Returns 1 with x^2 = u / v, or 0 if there is no such x. */
static inline unsigned fe_root_of_ratio_vartime(fe *x, const fe *u, const fe *v, const fe *power) {
  fe t;
  fe_mul(x, u, power);
  fe_square(&t, x);
  fe_mul(&t, &t, v);
  if (fe_equal(&t, u)) return 1;
  fe_negate(&t, &t);
  fe_mul(x, x, &curve_sqrt_minus_1);
  return fe_equal(&t, u);
}

#endif
