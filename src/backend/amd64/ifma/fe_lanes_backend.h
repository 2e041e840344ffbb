/* This back end's part of fe_lanes.h. Elements are loose, and those from single ones are reduced
   (fe51.h). */
#ifndef PACE25519_FE_LANES_BACKEND_H
#define PACE25519_FE_LANES_BACKEND_H

#include "fe51.h"

#define ladder_lanes_step CRYPTO_NAMESPACE(ladder8_step)

typedef fe8_loose fe_lanes;

enum { FEWEST_LADDERS = 4, FEWEST_COMBS = 6 };

static inline void fe_lanes_from_elements(fe_lanes *r, const fe a[8]) {
  for (int lane = 0; lane < 8; lane++) {
    UNROLL
    for (int i = 0; i < 5; i++) r->limb[i][lane] = fe_limb51(&a[lane], i);
  }
}

static inline void fe_lanes_to_elements(fe r[8], const fe_lanes *a) {
  for (int lane = 0; lane < 8; lane++) FE_FROM_LANE(&r[lane], a, lane);
}

#endif
