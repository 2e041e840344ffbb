/* One point across a 256-bit vector: this back end's part of quad.h. Bounds: fe51.h.

                     lane 0   lane 1   lane 2   lane 3
     quad            X        Y        T        Z        loose
     quad_addend     Y - X    Y + X    2dT      2Z       reduced */
#ifndef PACE25519_QUAD_BACKEND_H
#define PACE25519_QUAD_BACKEND_H

#include "fe51.h"

typedef struct {
  four_lanes limb[5];
} quad, quad_packed;

typedef struct {
  four_lanes limb[5];
} quad_addend;

/* The proofs know a routine by its symbol, so these have names that no other back end uses. */
#define quad_double CRYPTO_NAMESPACE(quad51_double)
#define quad_add CRYPTO_NAMESPACE(quad51_add)
#define quad_to_addend CRYPTO_NAMESPACE(quad51_to_addend)
#define quad_mul CRYPTO_NAMESPACE(quad51_mul)
#define quad_square_times CRYPTO_NAMESPACE(quad51_square_times)

/* As fe8_mul and fe8_square_times, on a quad of any four elements. In and out: reduced. */
void quad_mul(quad *r, const quad *a, const quad *b);
void quad_square_times(quad *r, unsigned n);

ALWAYS_INLINE void quad_unpack(quad *r, const quad_packed *p) { *r = *p; }

/* Swaps Y - X with Y + X, and negates 2dT. In and out: reduced. */
ALWAYS_INLINE void quad_negate_addend(quad_addend *r, const quad_addend *q) {
  UNROLL
  for (int i = 0; i < 5; i++) {
    const four_lanes v = q->limb[i], swapped = {v[1], v[0], v[2], v[3]};
    r->limb[i] = (swapped ^ (four_lanes){0, 0, UINT64_MAX}) + (four_lanes){0, 0, LIMB_OF_2P(i) + 1};
  }
}

/* Out: reduced. */
ALWAYS_INLINE void quad_from_elements(quad *r, const fe a[4]) {
  UNROLL
  for (int i = 0; i < 5; i++) {
    r->limb[i] = (four_lanes){fe_limb51(&a[0], i), fe_limb51(&a[1], i), fe_limb51(&a[2], i),
                              fe_limb51(&a[3], i)};
  }
}

/* In: loose. */
ALWAYS_INLINE void quad_to_elements(fe r[4], const quad *p) {
  for (int lane = 0; lane < 4; lane++) FE_FROM_LANE(&r[lane], p, lane);
}

#endif
