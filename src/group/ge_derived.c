/* Point operations that are the same on every back end. */
#include "curve_constants.h"
#include "ge.h"

void ge_to_cached(ge_cached *r, const ge_extended *p) {
  fe_add(&r->scaled.y_plus_x, &p->xyz.y, &p->xyz.x);
  fe_sub(&r->scaled.y_minus_x, &p->xyz.y, &p->xyz.x);
  fe_mul(&r->scaled.t2d, &p->t, &curve_2d);
  r->z = p->xyz.z;
}

void ge_add(ge_completed *r, const ge_extended *p, const ge_extended *q) {
  ge_cached addend;
  ge_to_cached(&addend, q);
  ge_add_cached(r, p, &addend);
}

void ge_negate_niels(ge_niels *r, const ge_niels *p) {
  r->y_plus_x = p->y_minus_x;
  r->y_minus_x = p->y_plus_x;
  fe_negate(&r->t2d, &p->t2d);
}

void ge_double_times(ge_completed *r, int n) {
  ge_projective p;
  while (n--) {
    ge_to_projective(&p, r);
    ge_double(r, &p);
  }
}

/* 8P is neutral if 2P has an order that divides 4, and those are the points with x = 0 or y = 0.
   The numerators of 2P's coordinates are 2 x y and x^2 + y^2. */
unsigned ge_has_small_order(const ge_completed *p) {
  ge_projective q;
  fe product, xx, yy;

  ge_to_projective(&q, p);
  fe_mul(&product, &q.x, &q.y);
  fe_square(&xx, &q.x);
  fe_square(&yy, &q.y);
  fe_add(&xx, &xx, &yy);
  fe_mul(&product, &product, &xx);
  return fe_equal(&product, &fe_zero);
}
