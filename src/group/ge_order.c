/* A point lies in the subgroup of order L when it is 8 times a point. Following Pornin ("Point-
   halving and subgroup membership in twisted Edwards curves") and Koshelev, one square root tests
   the first factor of 2, and one Tate pairing the other two.

   Let (u, v) be the point on Curve25519. It is twice a point when u is a square, w^2. It is then
   the image of (X, Y) = (A + 2u + 2v / w, 2wX) under a 2-isogeny from the curve Y^2 = X^3 - 2A X^2
   + (A^2 - 4) X. That curve has a point T of order 4, whose pairing with (X, Y) is 1 just when ours
   is in the subgroup. The pairing is the power (p - 1) / 4 of (tangent at T)^2 / (X - X(2T)). */
#include "ge_order.h"

#include "fe_root.h"
#include "order_constants.h"

/* u = (z + y) / (z - y) */
static void map_to_u(fe *numerator, fe *denominator, const ge_projective *p) {
  fe_add(numerator, &p->z, &p->y);
  fe_sub(denominator, &p->z, &p->y);
}

/* r = a b + c d */
static void two_products(fe *r, const fe *a, const fe *b, const fe *c, const fe *d) {
  fe t;
  fe_mul(&t, c, d);
  fe_mul(r, a, b);
  fe_add(r, r, &t);
}

/* What the pairing raises to its power, times a fourth power that clears the denominators. It is 0
   for a point of small order that makes any of them 0. With u = n / d, s is the root of n d. */
static void before_the_power(fe *r, const ge_projective *p, const fe *s) {
  fe n, d, top, bottom, tangent, t;

  /* X = top / bottom, since v = sqrt(-A - 2) u z / x and w = s / d. */
  map_to_u(&n, &d, p);
  fe_mul(&t, &order_a, &d);
  fe_add(&t, &t, &n), fe_add(&t, &t, &n);
  fe_mul(&top, s, &p->z);
  two_products(&top, &top, &order_twice_root, &t, &p->x);
  fe_mul(&bottom, &d, &p->x);

  /* The tangent is Y - slope X - intercept, here times d bottom. */
  two_products(&t, &order_minus_slope, &top, &order_minus_intercept, &bottom);
  fe_add(&n, s, s);
  two_products(&tangent, &n, &top, &t, &d);

  /* With t = bottom^2 (X - X(2T)), the result is (tangent d t)^2 t. */
  fe_mul(&t, &order_x_of_double, &bottom);
  fe_sub(&t, &top, &t);
  fe_mul(&t, &t, &bottom);
  fe_mul(r, &tangent, &d);
  fe_mul(r, r, &t);
  fe_square(r, r);
  fe_mul(r, r, &t);
}

unsigned ge_have_order_l_vartime(const ge_projective *p, int count) {
  fe base[GE_DECODE_GROUP], power[GE_DECODE_GROUP], t;
  unsigned found = 0;

  if (count <= 0) return 0;
  for (int i = 0; i < count; i++) {
    map_to_u(&base[i], &t, &p[i]);
    fe_mul(&base[i], &base[i], &t);
    power[i] = base[i];
  }
  fe_pow_p58(power, count);
  for (int i = 0; i < count; i++) {
    if (fe_root_of_ratio_vartime(&t, &base[i], &fe_one, &power[i]))
      before_the_power(&base[i], &p[i], &t);
    else base[i] = fe_zero;
    power[i] = base[i];
  }
  fe_pow_p58(power, count);
  for (int i = 0; i < count; i++) { /* (p - 1) / 4 = 2 (p - 5) / 8 + 1 */
    fe_square(&t, &power[i]);
    fe_mul(&t, &t, &base[i]);
    found |= fe_equal(&t, &fe_one) << i;
  }
  return found;
}
