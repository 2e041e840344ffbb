/* The part of encoding a point that follows the inversion, which many points can share. */
#ifndef PACE25519_GE_ENCODING_H
#define PACE25519_GE_ENCODING_H

#include "ge.h"

static inline void ge_encode_given_inverse(unsigned char s[32], const ge_projective *p,
                                           const fe *z_inverse) {
  fe x, y;
  fe_mul(&x, &p->x, z_inverse);
  fe_mul(&y, &p->y, z_inverse);
  fe_to_bytes(s, &y);
  s[31] |= (unsigned char)(fe_is_negative(&x) << 7);
}

#endif
