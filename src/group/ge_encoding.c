/* Points as 32 bytes: y, then the sign of x (the paper's section 2). */
#include "ge_encoding.h"

#include "bytes.h"
#include "curve_constants.h"
#include "fe_root.h"
#include "ge.h"

void ge_encode(unsigned char s[32], const ge_projective *p) {
  fe z_inverse;
  fe_invert(&z_inverse, &p->z);
  ge_encode_given_inverse(s, p, &z_inverse);
}

void ge_from_x_and_encoding(ge_extended *r, const fe *x, const unsigned char s[32]) {
  r->xyz.x = *x;
  fe_from_bytes(&r->xyz.y, s);
  r->xyz.z = fe_one;
  fe_mul(&r->t, x, &r->xyz.y);
}

/* x^2 = u / v, with u = y^2 - 1 and v = d y^2 + 1. */
typedef struct {
  fe u, v;
} ratio;

static unsigned y_is_below_p_vartime(const unsigned char s[32]) {
  const uint64_t upper =
      load64_le(s + 8) & load64_le(s + 16) & (load64_le(s + 24) | ~(UINT64_MAX >> 1));
  return upper != UINT64_MAX || load64_le(s) < UINT64_MAX - 18;
}

static unsigned finish_decoding_vartime(ge_extended *r, const unsigned char s[32],
                                        const ratio *square, const fe *power) {
  const unsigned negative = s[31] >> 7;
  fe x;

  if (!fe_root_of_ratio_vartime(&x, &square->u, &square->v, power)) return 0;
  if (negative && fe_equal(&x, &fe_zero)) return 0;
  if (fe_is_negative(&x) == negative) fe_negate(&x, &x);
  ge_from_x_and_encoding(r, &x, s);
  return y_is_below_p_vartime(s);
}

unsigned ge_decode_negated_vartime(ge_extended *r, const unsigned char *const s[], int count) {
  ratio square[GE_DECODE_GROUP];
  fe power[GE_DECODE_GROUP];
  unsigned decoded = 0;

  if (count <= 0) return 0;
  for (int i = 0; i < count; i++) {
    fe *u = &square[i].u, *v = &square[i].v;
    fe_from_bytes(u, s[i]);
    fe_square(u, u);
    fe_mul(v, u, &curve_d);
    fe_sub(u, u, &fe_one);
    fe_add(v, v, &fe_one);
    fe_mul(&power[i], u, v);
  }
  fe_pow_p58(power, count);
  for (int i = 0; i < count; i++)
    decoded |= finish_decoding_vartime(&r[i], s[i], &square[i], &power[i]) << i;
  return decoded;
}
