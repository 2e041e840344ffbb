/* The third vector contract: ONE FIELD ELEMENT IN EACH LANE.

   The back end's fe_lanes_backend.h states the bounds, and defines
     fe_lanes         LANES elements, with the bound of a point's coordinate
     FEWEST_LADDERS   the fewest ladders that are quicker in the lanes than one by one
     FEWEST_COMBS     the same for multiples of B
   and gives ladder_lanes_step its symbol. No function's timing depends on an element or a mask. */
#ifndef PACE25519_FE_LANES_H
#define PACE25519_FE_LANES_H

#include "fe_lanes_backend.h"
#include "ge_lanes.h"

/* Between the lanes and single elements, which are reduced. */
static inline void fe_lanes_from_elements(fe_lanes *r, const fe a[LANES]);
static inline void fe_lanes_to_elements(fe r[LANES], const fe_lanes *a);

/* A ladder_state (ladder.h) in each lane. x1 is as fe_lanes_from_elements gives it. */
typedef struct {
  fe_lanes x1, x2, z2, x3, z3;
} ladder_in_lanes;

/* ladder_step in each lane, where `swap` has all ones or zero. */
void ladder_lanes_step(ladder_in_lanes *s, const lanes *swap);

#endif
