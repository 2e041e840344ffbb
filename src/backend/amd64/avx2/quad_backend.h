/* One point across an AVX2 vector: this back end's part of quad.h. Coordinates are reduced (fe4.h).
   Those of an addend may have magnitude 2, so that negating one needs no carry.

                     lane 0   lane 1   lane 2   lane 3
     quad            X        Y        T        Z
     quad_addend     Y - X    Y + X    2dT      2Z */
#ifndef PACE25519_QUAD_BACKEND_H
#define PACE25519_QUAD_BACKEND_H

#include "fe4.h"

typedef fe4_wide quad;
typedef fe4 quad_packed, quad_addend;

#define quad_double CRYPTO_NAMESPACE(quad_double)
#define quad_add CRYPTO_NAMESPACE(quad_add)
#define quad_to_addend CRYPTO_NAMESPACE(quad_to_addend)

ALWAYS_INLINE void quad_from_elements(quad *r, const fe a[4]) { fe4_from_elements(r, a); }
ALWAYS_INLINE void quad_to_elements(fe r[4], const quad *p) { fe4_to_elements(r, p); }
ALWAYS_INLINE void quad_unpack(quad *r, const quad_packed *p) { fe4_unpack(r, p); }

/* Swaps Y - X with Y + X, and negates 2dT. In: reduced. Out: magnitude 2. */
ALWAYS_INLINE void quad_negate_addend(quad_addend *r, const quad_addend *q) {
  CHECKED(fe4_require(q, 1), fe4_declare(r, 2));
  UNROLL
  for (int i = 0; i < 5; i++) {
    const lanes swapped = LANES_SHUFFLE(q->pair[i], q->pair[i], 1, 0, 2, 3);
    r->pair[i] = LANES_SHUFFLE(swapped, fe4_negated_pair(q->pair[i], i), 0, 1, 6, 3);
  }
}

#endif
