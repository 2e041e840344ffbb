/* Decompression, and the comparison that avoids it (Hamburg, sections 2.3 and 3.4). */
#include "curve_constants.h"
#include "ge.h"

/* With a = 1 + tau^2 and c = tau^4 + A tau^2 + 1, neither of which can be 0,
     x = tau sqrt(-A - 2) / sqrt(c)   and   y = (1 - tau^2) / a.
   From s = 1 / sqrt(a^4 c) come both 1 / sqrt(c) = s a^2 and 1 / a = s a sqrt(c). */
static unsigned decode_vartime(ge_extended *r, const unsigned char encoding[32]) {
  fe tau, square, a, aa, c, s, inverse_root, root, t;

  if (!fe_from_canonical_bytes(&tau, encoding) || fe_is_zero(&tau)) return 0;
  fe_square(&square, &tau);
  fe_add(&a, &fe_one, &square);
  fe_add(&c, &square, &curve_a);
  fe_mul(&c, &c, &square);
  fe_add(&c, &c, &fe_one);

  fe_square(&aa, &a);
  fe_square(&s, &aa);
  fe_mul(&s, &s, &c);
  fe_inverse_root(&s, &s);
  fe_mul(&inverse_root, &s, &aa);
  if (!fe_is_root(&inverse_root, &fe_one, &c)) return 0; /* on the twist */
  fe_mul(&root, &inverse_root, &c);

  fe_mul(&r->xyz.x, &tau, &curve_root);
  fe_mul(&r->xyz.x, &r->xyz.x, &inverse_root);
  fe_sub(&square, &fe_one, &square);
  fe_mul(&t, &s, &a);
  fe_mul(&t, &t, &root);
  fe_mul(&r->xyz.y, &t, &square);
  r->xyz.z = fe_one;
  fe_mul(&r->t, &r->xyz.x, &r->xyz.y);
  ge_negate(r);

  /* The order is L or 2L. docs/paper.md shows why this symbol tells which. */
  fe_add(&t, &square, &root);
  return fe_legendre_vartime(&t) == 1;
}

unsigned ge_decode_negated_vartime(ge_extended *r, const unsigned char *const s[], int count) {
  unsigned decoded = 0;
  for (int i = 0; i < count; i++) decoded |= decode_vartime(&r[i], s[i]) << i;
  return decoded;
}

/* tau^2 settles y, and so x up to its sign. The symbol is 0 only for the neutral element. */
unsigned ge_has_encoding_vartime(const ge_projective *p, const unsigned char s[32]) {
  fe tau, minus, plus, sign;

  fe_sub(&minus, &p->z, &p->y);
  fe_add(&plus, &p->z, &p->y);
  if (!fe_from_canonical_bytes(&tau, s) || !fe_is_root(&tau, &minus, &plus)) return 0;
  fe_mul(&sign, &p->x, &p->z);
  fe_mul(&sign, &sign, &tau);
  return fe_legendre_vartime(&sign) >= 0;
}
