/* One point in each of AVX2's four lanes: this back end's part of ge_lanes.h. Coordinates are
   reduced (fe4.h). Those of an addend may have magnitude 2, so that negating one needs no carry. */
#ifndef PACE25519_GE_LANES_BACKEND_H
#define PACE25519_GE_LANES_BACKEND_H

#include "fe4.h"
#include "ge.h"
#include "quad.h"

#define LANES 4
static const lanes lane_numbers = {0, 1, 2, 3};

/* The combs of ge_fixed.h. A secret lookup scans the comb, and a sixth tooth would add as much to
   the scans as it saves in additions. A key's lookups are public, so its comb has one. */
#define BASE_WINDOW 5
#define BASE_WIDE_COMBS 0
#define KEY_WINDOW 6

/* Up to this many terms go to ge_small_tables.c, and more to ge_pippenger.c, which cuts half a
   scalar into this many passes. The borders were found by measurement. */
#define TABLE_TERMS 70
#define BUCKET_PASSES(terms) \
  (8 - ((terms) > 50) - ((terms) > 90) - ((terms) > 190) - ((terms) > 900))

typedef struct {
  fe4 x, y, t, z;
} ge4, ge_lanes;

typedef struct {
  fe4 y_minus_x, y_plus_x, t2d;
} ge4_niels, ge_lanes_niels;

typedef struct {
  ge4_niels scaled;
  fe4 twice_z;
} ge_lanes_addend;

/* The proofs know a routine by its symbol, so these have names that no other back end uses. */
#define ge_lanes_add_niels CRYPTO_NAMESPACE(ge4_add_niels)
#define ge_lanes_from_niels CRYPTO_NAMESPACE(ge4_from_niels)
#define ge_lanes_add_addend CRYPTO_NAMESPACE(ge4_add_addend)
#define ge_lanes_to_addend CRYPTO_NAMESPACE(ge4_to_addend)
#define ge_lanes_lookup CRYPTO_NAMESPACE(ge4_lookup)

ALWAYS_INLINE int lanes_are_zero(const lanes *a) {
  typedef long long words __attribute__((vector_size(32)));
  return __builtin_ia32_ptestz256((words)*a, (words)*a);
}

static inline void fe4_pack_elements(fe4 *r, const fe *a, const fe *b, const fe *c, const fe *d) {
  const fe elements[4] = {*a, *b, *c, *d};
  fe4_wide t;
  fe4_from_elements(&t, elements);
  fe4_pack(r, &t);
}

ALWAYS_INLINE void ge_lanes_niels_from_cached(ge4_niels *r, const ge_cached q[LANES]) {
  const ge_niels *a = &q[0].scaled, *b = &q[1].scaled, *c = &q[2].scaled, *d = &q[3].scaled;
  fe4_pack_elements(&r->y_minus_x, &a->y_minus_x, &b->y_minus_x, &c->y_minus_x, &d->y_minus_x);
  fe4_pack_elements(&r->y_plus_x, &a->y_plus_x, &b->y_plus_x, &c->y_plus_x, &d->y_plus_x);
  fe4_pack_elements(&r->t2d, &a->t2d, &b->t2d, &c->t2d, &d->t2d);
}

/* In: reduced. Out: t2d has magnitude 2. */
ALWAYS_INLINE void ge_lanes_negate_niels_if(ge4_niels *q, const lanes *negative) {
  const lanes mask = *negative;
  CHECKED(fe4_require(&q->y_minus_x, 1), fe4_require(&q->y_plus_x, 1), fe4_require(&q->t2d, 1));
  CHECKED(fe4_declare(&q->t2d, 2));
  UNROLL
  for (int i = 0; i < 5; i++) {
    const lanes minus = q->y_minus_x.pair[i], plus = q->y_plus_x.pair[i], t = q->t2d.pair[i];
    q->y_minus_x.pair[i] = lanes_select(minus, plus, mask);
    q->y_plus_x.pair[i] = lanes_select(plus, minus, mask);
    q->t2d.pair[i] = lanes_select(t, fe4_negated_pair(t, i), mask);
  }
}

/* Lane j of r[i] is lane i of a[j]. In and out: the same magnitude. */
ALWAYS_INLINE void fe4_transpose(fe4 *const r[4], const fe4 *const a[4], int magnitude) {
  CHECKED(for (int i = 0; i < 4; i++) fe4_require(a[i], magnitude), fe4_declare(r[i], magnitude));
  (void)magnitude;
  UNROLL
  for (int i = 0; i < 5; i++) {
    lanes_transpose(&r[0]->pair[i], &r[1]->pair[i], &r[2]->pair[i], &r[3]->pair[i], a[0]->pair[i],
                    a[1]->pair[i], a[2]->pair[i], a[3]->pair[i]);
  }
}

ALWAYS_INLINE void ge_lanes_gather(ge4 *r, quad_packed *const p[LANES]) {
  fe4_transpose((fe4 *[]){&r->x, &r->y, &r->t, &r->z}, (const fe4 *const *)p, 1);
}

ALWAYS_INLINE void ge_lanes_scatter(quad_packed *const r[LANES], const ge4 *p) {
  fe4_transpose(r, (const fe4 *[]){&p->x, &p->y, &p->t, &p->z}, 1);
}

ALWAYS_INLINE void ge_lanes_gather_addends(ge_lanes_addend *r, quad_addend *const q[LANES]) {
  fe4 *const rows[4] = {&r->scaled.y_minus_x, &r->scaled.y_plus_x, &r->scaled.t2d, &r->twice_z};
  fe4_transpose(rows, (const fe4 *const *)q, 2);
}

ALWAYS_INLINE void ge_lanes_scatter_addends(quad_addend *const r[LANES], const ge_lanes_addend *q) {
  const ge4_niels *scaled = &q->scaled;
  fe4_transpose(
      r, (const fe4 *[]){&scaled->y_minus_x, &scaled->y_plus_x, &scaled->t2d, &q->twice_z}, 1);
}

ALWAYS_INLINE void fe4_broadcast(fe4 *r, const fe4 *a, size_t lane) {
  CHECKED(fe4_declare(r, fe4_magnitude(a)));
  UNROLL
  for (int i = 0; i < 5; i++) r->pair[i] = a->pair[i][lane] + (lanes){0};
}

ALWAYS_INLINE void ge_lanes_broadcast_niels(ge4_niels *r, const ge4_niels *q, size_t lane,
                                            const lanes *negative) {
  fe4_broadcast(&r->y_minus_x, &q->y_minus_x, lane);
  fe4_broadcast(&r->y_plus_x, &q->y_plus_x, lane);
  fe4_broadcast(&r->t2d, &q->t2d, lane);
  ge_lanes_negate_niels_if(r, negative);
}

/* Lane j of r = lane from[j] of a[j]. In and out: reduced. */
ALWAYS_INLINE void fe4_pick_vartime(fe4 *r, const fe4 *const a[4], const size_t from[4]) {
  CHECKED(for (int j = 0; j < 4; j++) fe4_require(a[j], 1), fe4_declare(r, 1));
  UNROLL
  for (int i = 0; i < 5; i++) {
    lanes v[4];
    UNROLL
    for (int j = 0; j < 4; j++) v[j] = a[j]->pair[i][from[j]] + (lanes){0};
    const lanes low = LANES_SHUFFLE(v[0], v[1], 0, 5, 2, 3);
    r->pair[i] = LANES_SHUFFLE(low, LANES_SHUFFLE(v[2], v[3], 0, 1, 2, 7), 0, 1, 6, 7);
  }
}

ALWAYS_INLINE void ge_lanes_lookup_vartime(ge4_niels *r, const ge4_niels *row, const lanes *index) {
  const fe4 *y_minus_x[4], *y_plus_x[4], *t2d[4];
  size_t from[4];
  UNROLL
  for (int j = 0; j < 4; j++) {
    const ge4_niels *four = row + (*index)[j] / 4;
    y_minus_x[j] = &four->y_minus_x, y_plus_x[j] = &four->y_plus_x, t2d[j] = &four->t2d;
    from[j] = (*index)[j] % 4;
  }
  fe4_pick_vartime(&r->y_minus_x, y_minus_x, from);
  fe4_pick_vartime(&r->y_plus_x, y_plus_x, from);
  fe4_pick_vartime(&r->t2d, t2d, from);
}

#endif
