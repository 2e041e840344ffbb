/* The second vector contract: ONE POINT IN EACH LANE. It is for independent work, such as the parts
   of a fixed-base sum or Pippenger's buckets, and needs no shuffles.

   The back end's ge_lanes_backend.h states the bounds, and defines
     LANES            how many points there are
     lanes            a vector of that many uint64_t, on which C's operators work lane by lane
     lane_numbers     the vector 0, 1, ..., LANES - 1
     ge_lanes         the points, in extended coordinates
     ge_lanes_niels   affine points made ready for adding: y - x, y + x and 2dxy
     ge_lanes_addend  the same for any points: Y - X, Y + X, 2dT and 2Z
     BASE_WINDOW, KEY_WINDOW   digit widths, of at most 64 / LANES bits
     BASE_WIDE_COMBS  how many of B's combs have one tooth more (ge_fixed.h)
     BUCKET_PASSES(terms)      at least 2, and never more for more terms (ge_pippenger.c)
     TABLE_TERMS      the most terms for which small tables beat buckets (ge_multi_mult.c)
   and gives the external functions below their symbols. Vectors are passed by address, because the
   convention for passing one by value changes with the compiler's flags. Timing depends on no
   point or index, except in the function that says so. */
#ifndef PACE25519_GE_LANES_H
#define PACE25519_GE_LANES_H

#include <stddef.h>

#include "ge.h"
#include "ge_lanes_backend.h"
#include "quad.h"

/* The length of a row of ge_fixed.h's tables, in ge_lanes_niels. */
#define ROW_LENGTH(window) ((1 << ((window)-1)) / LANES)

/* ge_pippenger.c cuts a scalar in two, and each half into passes of LANES digits. The widths of a
   half's passes add up to HALF_WIDTHS, and the widest has BUCKET_WIDTH bits. */
enum { HALF_BITS = 128, HALF_WIDTHS = HALF_BITS / LANES };
#define BUCKET_WIDTH(terms) ((HALF_WIDTHS - 1) / BUCKET_PASSES(terms) + 1)

/* p += q, in 7 multiplications. `upcoming` is null, or a row of B's table that the back
   end may meanwhile bring into the cache. */
void ge_lanes_add_niels(ge_lanes *p, const ge_lanes_niels *q, const ge_lanes_niels *upcoming);
/* p = q, which is cheaper than adding q to the neutral element. */
void ge_lanes_from_niels(ge_lanes *p, const ge_lanes_niels *q);
/* p += q, in 8 multiplications. */
void ge_lanes_add_addend(ge_lanes *p, const ge_lanes_addend *q);
/* 1 multiplication. */
void ge_lanes_to_addend(ge_lanes_addend *r, const ge_lanes *p);

/* Lane j of r = q[j], whose z is 1. */
static inline void ge_lanes_niels_from_cached(ge_lanes_niels *r, const ge_cached q[LANES]);
/* Negates the lanes in which the mask is all ones. q may not be negated again. */
static inline void ge_lanes_negate_niels_if(ge_lanes_niels *q, const lanes *negative);
/* Every lane of r = that one lane of q, negated where the mask is all ones. */
static inline void ge_lanes_broadcast_niels(ge_lanes_niels *r, const ge_lanes_niels *q, size_t lane,
                                            const lanes *negative);

/* Lane j of r = entry index[j] in a row of B's table. The index is secret, so this loads the
   whole row. */
void ge_lanes_lookup(ge_lanes_niels *r, const ge_lanes_niels *row, const lanes *index);
/* The same for a public index, in a row of B's table or of a key's. */
static inline void ge_lanes_lookup_vartime(ge_lanes_niels *r, const ge_lanes_niels *row,
                                           const lanes *index);

/* Between the two contracts: lane j is the point at p[j] or r[j]. */
static inline void ge_lanes_gather(ge_lanes *r, quad_packed *const p[LANES]);
static inline void ge_lanes_scatter(quad_packed *const r[LANES], const ge_lanes *p);
static inline void ge_lanes_gather_addends(ge_lanes_addend *r, quad_addend *const q[LANES]);
static inline void ge_lanes_scatter_addends(quad_addend *const r[LANES], const ge_lanes_addend *q);

static inline int lanes_are_zero(const lanes *a);

/* Shared. */

/* p += q */
static inline void ge_lanes_add(ge_lanes *p, const ge_lanes *q) {
  ge_lanes_addend addend;
  ge_lanes_to_addend(&addend, q);
  ge_lanes_add_addend(p, &addend);
}

/* r[j] = lane j of p. */
static inline void ge_lanes_to_quad_addends(quad_addend r[LANES], const ge_lanes *p) {
  quad_addend *each[LANES];
  ge_lanes_addend addends;
  for (int j = 0; j < LANES; j++) each[j] = &r[j];
  ge_lanes_to_addend(&addends, p);
  ge_lanes_scatter_addends(each, &addends);
}

/* Lane j of r = p[j], whose z is 1. */
static inline void ge_lanes_niels_from_affine(ge_lanes_niels *r,
                                              const ge_extended *const p[LANES]) {
  ge_cached q[LANES];
  for (int j = 0; j < LANES; j++) ge_to_cached(&q[j], p[j]);
  ge_lanes_niels_from_cached(r, q);
}

/* For gathering and scattering: the addresses of consecutive points. */
static inline void quad_addresses(quad_packed *r[LANES], quad_packed points[LANES]) {
  for (int j = 0; j < LANES; j++) r[j] = &points[j];
}

#endif
