/* One point in each of AVX-512's eight lanes: this back end's part of ge_lanes.h. The types give
   the bounds (fe51.h). */
#ifndef PACE25519_GE_LANES_BACKEND_H
#define PACE25519_GE_LANES_BACKEND_H

#include <immintrin.h>

#include "fe51.h"
#include "ge.h"
#include "quad.h"

#define LANES 8
static const lanes lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

/* The combs of ge_fixed.h. One permutation gives each lane any of 16 entries, so a scan of 32 is
   cheap. */
#define BASE_WINDOW 6
#define BASE_WIDE_COMBS 2
#define KEY_WINDOW BASE_WINDOW

/* Up to this many terms go to ge_small_tables.c, and more to ge_pippenger.c, which cuts half a
   scalar into this many passes. */
#define TABLE_TERMS 100
#define BUCKET_PASSES(terms) ((terms) > 300 ? 2 : 3)

typedef struct {
  fe8_loose x, y, t, z;
} ge_lanes;

typedef struct {
  fe8 y_minus_x, y_plus_x, t2d;
} ge_lanes_niels;

typedef struct {
  ge_lanes_niels scaled;
  fe8 twice_z;
} ge_lanes_addend;

/* The proofs know a routine by its symbol, so these have names that no other back end uses. */
#define ge_lanes_add_niels CRYPTO_NAMESPACE(ge8_add_niels)
#define ge_lanes_from_niels CRYPTO_NAMESPACE(ge8_from_niels)
#define ge_lanes_add_addend CRYPTO_NAMESPACE(ge8_add_addend)
#define ge_lanes_to_addend CRYPTO_NAMESPACE(ge8_to_addend)
#define ge_lanes_lookup CRYPTO_NAMESPACE(ge8_lookup)

ALWAYS_INLINE int lanes_are_zero(const lanes *a) {
  return !_mm512_test_epi64_mask((__m512i)*a, (__m512i)*a);
}

ALWAYS_INLINE void ge_lanes_niels_from_cached(ge_lanes_niels *r, const ge_cached q[LANES]) {
  for (int lane = 0; lane < LANES; lane++) {
    fe8_set_lane(&r->y_minus_x, lane, &q[lane].scaled.y_minus_x);
    fe8_set_lane(&r->y_plus_x, lane, &q[lane].scaled.y_plus_x);
    fe8_set_lane(&r->t2d, lane, &q[lane].scaled.t2d);
  }
}

ALWAYS_INLINE void ge_lanes_negate_niels_if(ge_lanes_niels *q, const lanes *negative) {
  /* If the compiler saw that this is a mask, it could load or store under it, and skip memory. */
  const lanes mask = *(const volatile lanes *)negative;
  UNROLL
  for (int i = 0; i < 5; i++) {
    const lanes change = mask & (q->y_minus_x.limb[i] ^ q->y_plus_x.limb[i]);
    q->y_minus_x.limb[i] ^= change;
    q->y_plus_x.limb[i] ^= change;
    q->t2d.limb[i] = (q->t2d.limb[i] ^ mask) + (mask & (LIMB_OF_2P(i) + 1));
  }
}

/* Transposes the 4 by 4 matrix in each half of the vectors. */
ALWAYS_INLINE void lanes_transpose(lanes v[4]) {
  const lanes low = {0, 1, 8, 9, 4, 5, 12, 13}, high = low + 2;
  const __m512i ab_even = _mm512_unpacklo_epi64((__m512i)v[0], (__m512i)v[1]);
  const __m512i ab_odd = _mm512_unpackhi_epi64((__m512i)v[0], (__m512i)v[1]);
  const __m512i cd_even = _mm512_unpacklo_epi64((__m512i)v[2], (__m512i)v[3]);
  const __m512i cd_odd = _mm512_unpackhi_epi64((__m512i)v[2], (__m512i)v[3]);
  v[0] = (lanes)_mm512_permutex2var_epi64(ab_even, (__m512i)low, cd_even);
  v[1] = (lanes)_mm512_permutex2var_epi64(ab_odd, (__m512i)low, cd_odd);
  v[2] = (lanes)_mm512_permutex2var_epi64(ab_even, (__m512i)high, cd_even);
  v[3] = (lanes)_mm512_permutex2var_epi64(ab_odd, (__m512i)high, cd_odd);
}

/* Points and addends have the same shape: four coordinates of five limbs. */
ALWAYS_INLINE void lanes_gather(lanes *r, four_lanes *const p[LANES]) {
  UNROLL
  for (int i = 0; i < 5; i++) {
    lanes v[4];
    UNROLL
    for (int j = 0; j < 4; j++) {
      const __m512i low = _mm512_castsi256_si512((__m256i)p[j][i]);
      v[j] = (lanes)_mm512_inserti64x4(low, (__m256i)p[j + 4][i], 1);
    }
    lanes_transpose(v);
    UNROLL
    for (int j = 0; j < 4; j++) r[5 * j + i] = v[j];
  }
}

ALWAYS_INLINE void lanes_scatter(four_lanes *const r[LANES], const lanes *p) {
  UNROLL
  for (int i = 0; i < 5; i++) {
    lanes v[4] = {p[i], p[5 + i], p[10 + i], p[15 + i]};
    lanes_transpose(v);
    UNROLL
    for (int j = 0; j < 4; j++) {
      r[j][i] = (four_lanes)_mm512_castsi512_si256((__m512i)v[j]);
      r[j + 4][i] = (four_lanes)_mm512_extracti64x4_epi64((__m512i)v[j], 1);
    }
  }
}

#define LIMBS_OF_EACH(p)                                                                       \
  ((four_lanes *const[]){(p)[0]->limb, (p)[1]->limb, (p)[2]->limb, (p)[3]->limb, (p)[4]->limb, \
                         (p)[5]->limb, (p)[6]->limb, (p)[7]->limb})

ALWAYS_INLINE void ge_lanes_gather(ge_lanes *r, quad_packed *const p[LANES]) {
  lanes_gather((lanes *)r, LIMBS_OF_EACH(p));
}

ALWAYS_INLINE void ge_lanes_scatter(quad_packed *const r[LANES], const ge_lanes *p) {
  lanes_scatter(LIMBS_OF_EACH(r), (const lanes *)p);
}

ALWAYS_INLINE void ge_lanes_gather_addends(ge_lanes_addend *r, quad_addend *const q[LANES]) {
  lanes_gather((lanes *)r, LIMBS_OF_EACH(q));
}

ALWAYS_INLINE void ge_lanes_scatter_addends(quad_addend *const r[LANES], const ge_lanes_addend *q) {
  lanes_scatter(LIMBS_OF_EACH(r), (const lanes *)q);
}

/* One permutation of two vectors both spreads the lane and chooses its sign. */
ALWAYS_INLINE void ge_lanes_broadcast_niels(ge_lanes_niels *r, const ge_lanes_niels *q, size_t lane,
                                            const lanes *negative) {
  const __m512i from = (__m512i)(lane + (*negative & LANES));
  UNROLL
  for (int i = 0; i < 5; i++) {
    const lanes minus = q->y_minus_x.limb[i], plus = q->y_plus_x.limb[i], t = q->t2d.limb[i];
    const lanes minus_t = LIMB_OF_2P(i) - t;
    r->y_minus_x.limb[i] = (lanes)_mm512_permutex2var_epi64((__m512i)minus, from, (__m512i)plus);
    r->y_plus_x.limb[i] = (lanes)_mm512_permutex2var_epi64((__m512i)plus, from, (__m512i)minus);
    r->t2d.limb[i] = (lanes)_mm512_permutex2var_epi64((__m512i)t, from, (__m512i)minus_t);
  }
}

void ge_lanes_lookup(ge_lanes_niels *r, const ge_lanes_niels *row, const lanes *index);

/* Reading the whole row is as quick as gathering from it. */
ALWAYS_INLINE void ge_lanes_lookup_vartime(ge_lanes_niels *r, const ge_lanes_niels *row,
                                           const lanes *index) {
  ge_lanes_lookup(r, row, index);
}

#endif
