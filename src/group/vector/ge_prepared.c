/* Prepared keys: a public key gets a table like B's (ge_fixed.h), so that verification is two
   fixed-base sums and needs few doublings. */
#include "ge_fixed.h"

enum { ROW_POINTS = LANES * ROW_LENGTH(KEY_WINDOW) };

/* Makes every z 1, by Montgomery's trick of sharing one inversion. */
static void normalise(ge_extended p[ROW_POINTS]) {
  fe before[ROW_POINTS], product = fe_one, inverse;
  for (int i = 0; i < ROW_POINTS; i++) {
    before[i] = product;
    fe_mul(&product, &product, &p[i].xyz.z);
  }
  fe_invert(&product, &product);
  for (int i = ROW_POINTS - 1; i >= 0; i--) {
    fe_mul(&inverse, &product, &before[i]);
    fe_mul(&product, &product, &p[i].xyz.z);
    fe_mul(&p[i].xyz.x, &p[i].xyz.x, &inverse);
    fe_mul(&p[i].xyz.y, &p[i].xyz.y, &inverse);
    fe_mul(&p[i].t, &p[i].t, &inverse);
    p[i].xyz.z = fe_one;
  }
}

/* `tooth` is the first tooth, and becomes the next comb's. */
static void fill_comb(ge_extended points[ROW_POINTS], quad *tooth) {
  quad_addend minus[KEY_WINDOW - 1], twice[KEY_WINDOW - 1];
  quad entry;

  for (int k = 0; k < KEY_WINDOW; k++) {
    if (k == KEY_WINDOW - 1) {
      entry = *tooth;
      quad_double(tooth);
    } else {
      quad_to_addend(&twice[k], tooth);
      quad_negate_addend(&minus[k], &twice[k]);
      quad_double(tooth);
      quad_to_addend(&twice[k], tooth);
    }
    for (int i = 1; i < LANES; i++) quad_double(tooth);
  }
  for (int k = 0; k < KEY_WINDOW - 1; k++) quad_add(&entry, &minus[k]);
  quad_to_extended(points, &entry);

  /* In Gray's order, each entry differs from the last in the sign of one tooth. */
  for (unsigned i = 1; i < ROW_POINTS; i++) {
    const unsigned e = i ^ i >> 1, k = (unsigned)sc_trailing_zeros_vartime(i);
    quad_addend negated;
    quad_negate_addend(&negated, &twice[k]);
    quad_add(&entry, e >> k & 1 ? &twice[k] : &negated);
    quad_to_extended(&points[e], &entry);
  }
}

void ge_fixed_prepare(ge_fixed_table *table, const ge_extended *p) {
  quad tooth;
  quad_from_coordinates(&tooth, &p->xyz, &p->t);

  for (int comb = 0; comb < KEY_COMBS; comb++) {
    ge_extended points[ROW_POINTS];
    fill_comb(points, &tooth);
    normalise(points);
    for (int i = 0; i < ROW_LENGTH(KEY_WINDOW); i++) {
      const ge_extended *entry[LANES];
      for (int lane = 0; lane < LANES; lane++) entry[lane] = &points[LANES * i + lane];
      ge_lanes_niels_from_affine(&table->entry[comb][i], entry);
    }
  }
}

static void lookup_vartime(ge_lanes_niels *r, const ge_lanes_niels *row,
                           const fixed_digits *digits) {
  ge_lanes_lookup_vartime(r, row, &digits->entry);
  ge_lanes_negate_niels_if(r, &digits->negative);
}

void ge_fixed_double_mult_vartime(ge_extended *r, const sc *a, const ge_fixed_table *p,
                                  const sc *b) {
  fixed_digits a_digits[KEY_COMBS], b_digits[BASE_COMBS];
  ge_lanes_niels q;
  ge_lanes sum;

  ge_fixed_recode(a_digits, a, KEY_SHAPE);
  ge_fixed_recode(b_digits, b, BASE_SHAPE);
  for (unsigned comb = 0; comb < KEY_COMBS; comb++) {
    lookup_vartime(&q, p->entry[comb], &a_digits[comb]);
    if (comb == 0) ge_lanes_from_niels(&sum, &q);
    else ge_lanes_add_niels(&sum, &q, NULL);
  }
  for (unsigned comb = 0; comb < BASE_COMBS; comb++) {
    if (fixed_teeth(BASE_SHAPE, comb) > BASE_WINDOW) ge_base_lookup(&q, comb, &b_digits[comb]);
    else lookup_vartime(&q, ge_base_table[fixed_first_row(BASE_SHAPE, comb)], &b_digits[comb]);
    ge_lanes_add_niels(&sum, &q, NULL);
  }
  ge_fixed_join(r, &sum);
}
