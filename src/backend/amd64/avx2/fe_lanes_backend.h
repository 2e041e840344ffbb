/* This back end's part of fe_lanes.h. Elements are reduced (fe4.h). */
#ifndef PACE25519_FE_LANES_BACKEND_H
#define PACE25519_FE_LANES_BACKEND_H

#include "fe4.h"

#define ladder_lanes_step CRYPTO_NAMESPACE(ladder4_step)

typedef fe4_wide fe_lanes;

enum { FEWEST_LADDERS = 4, FEWEST_COMBS = 4 };

ALWAYS_INLINE void fe_lanes_from_elements(fe_lanes *r, const fe a[4]) { fe4_from_elements(r, a); }

ALWAYS_INLINE void fe_lanes_to_elements(fe r[4], const fe_lanes *a) { fe4_to_elements(r, a); }

#endif
