/* The steps that X25519 shares between one call and many at once. */
#ifndef PACE25519_X25519_PARTS_H
#define PACE25519_X25519_PARTS_H

#include <string.h>

#include "clamp.h"
#include "ge_common.h"

/* The clamped secret modulo L. It is not 0, since no clamped number is a multiple of 8L. */
static inline void x25519_base_scalar(sc *r, const unsigned char secret[32]) {
  unsigned char wide[64] = {0};
  memcpy(wide, secret, 32);
  clamp(wide);
  sc_from_wide_bytes(r, wide);
}

/* x / z = the u of Ed25519's point p. B corresponds to u = 9, and u = (1 + y) / (1 - y). */
static inline void x25519_from_edwards(fe *x, fe *z, const ge_projective *p) {
  fe_add(x, &p->z, &p->y);
  fe_sub(z, &p->z, &p->y);
}

static inline void x25519_encode_edwards(unsigned char s[32], const ge_projective *p) {
  fe x, z;
  x25519_from_edwards(&x, &z, p);
  fe_invert(&z, &z);
  fe_mul(&x, &x, &z);
  fe_to_bytes(s, &x);
}

#endif
