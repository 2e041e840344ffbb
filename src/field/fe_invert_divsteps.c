/* Inversion by the division steps of Bernstein and Yang, in constant time.

   A step maps (delta, f, g) to (1 - delta, g, (g - f) / 2) if delta > 0 and g is odd, and otherwise
   to (1 + delta, f, (g + (g mod 2) f) / 2). From (1/2, p, a), 590 steps reach g = 0 and f = 1 or
   -1. The same steps modulo p, from (d, e) = (0, 1), keep d a = f and e a = g.

   The start at delta = 1/2 and the bound of 590 steps are from libsecp256k1's notes on safegcd, not
   from the paper. s2n-bignum also packs its steps into words as the bursts below do. */
#include "divstep.h"
#include "fe.h"

__extension__ typedef __int128 wide;

/* A burst of steps runs on two words, and a round of three on the low limbs: 600 steps in all. */
enum { BURST = 20, ROUND = 3 * BURST, ROUNDS = 10, LIMBS = 5 };
#define LIMB_MASK ((INT64_C(1) << ROUND) - 1)

/* Radix 2^60. The top limb is signed, and the others are in [0, 2^60). */
typedef struct {
  int64_t limb[LIMBS];
} number;

/* After n steps, 2^n times the new f is row[0].f f + row[0].g g in the old values, and row[1] gives
   g likewise. The sizes of a row's two entries add up to at most 2^n. */
typedef struct {
  int64_t f, g;
} row;
typedef struct {
  row row[2];
} matrix;

/* Each word holds three signed fields that the steps treat alike: the low bits of f or g, and above
   them its two coefficients. Those start at 2^BURST, so that every halving is exact.

   The fields only just fit. A step makes g's coefficients half of its own, or of their sum or
   difference with f's, which are independent. So they are below 2^BURST in size, the word g + f or
   g - f stays below 2^63, and f's lie in (-2^BURST, 2^BURST]. */
enum { FIRST = BURST + 1, SECOND = 2 * FIRST };

ALWAYS_INLINE row read_coefficients(int64_t word) {
  const int64_t half = INT64_C(1) << BURST;
  const int64_t second = (word + half + ((half - 1) << FIRST)) >> SECOND;
  return (row){((word + half) >> FIRST) - second * 2 * half, second};
}

/* y = delta - 1/2, which is negative exactly when delta is. */
LARGE_INLINE matrix burst(int64_t *y, uint64_t low_f, uint64_t low_g) {
  int64_t f = (int64_t)(low_f % (1 << BURST)) + (INT64_C(1) << (FIRST + BURST));
  int64_t g = (int64_t)(low_g % (1 << BURST)) + (INT64_C(1) << (SECOND + BURST));
  divsteps(y, &f, &g, BURST);
  return (matrix){{read_coefficients(f), read_coefficients(g)}};
}

/* The low bits of f or g after a burst, BURST fewer than before it. */
ALWAYS_INLINE uint64_t low_bits(row r, uint64_t f, uint64_t g) {
  return ((uint64_t)r.f * f + (uint64_t)r.g * g) >> BURST;
}

ALWAYS_INLINE row times(row r, const matrix *m) {
  return (row){r.f * m->row[0].f + r.g * m->row[1].f, r.f * m->row[0].g + r.g * m->row[1].g};
}

/* r = (by.f pair[0] + by.g pair[1] + k p) / 2^60, with the k in [0, 2^60) that makes this exact. So
   |r| exceeds the pair's sizes by at most p. For f and g, which are not `modular`, k is 0. */
LARGE_INLINE void combine(number *r, row by, const number pair[2], int modular) {
  static const uint64_t inverse_of_19 = 0x86bca1af286bca1b; /* modulo 2^64 */
  accumulator sum = {0};
  int64_t k = 0;

  UNROLL
  for (int i = 0; i < LIMBS; i++) {
    accumulate(&sum, pair[0].limb[i], by.f);
    accumulate(&sum, pair[1].limb[i], by.g);
    if (modular && i == 0) {
      k = (int64_t)(low_word(&sum) * inverse_of_19 & LIMB_MASK);
      accumulate(&sum, -19, k);
    }
    if (modular && i == LIMBS - 1) accumulate(&sum, 1 << 15, k);
    if (i) r->limb[i - 1] = (int64_t)(low_word(&sum) & LIMB_MASK);
    shift_down(&sum, ROUND);
  }
  r->limb[LIMBS - 1] = (int64_t)low_word(&sum);
}

/* In and out: reduced. */
void fe_invert(fe *r, const fe *a) {
  uint64_t w[4];
  fe_to_words(w, a);

  /* Rounds alternate between two copies of each pair. */
  number fg[2][2] = {{{{LIMB_MASK - 18, LIMB_MASK, LIMB_MASK, LIMB_MASK, 32767}},
                      {{(int64_t)w[0] & LIMB_MASK, (int64_t)(w[0] >> 60 | w[1] << 4) & LIMB_MASK,
                        (int64_t)(w[1] >> 56 | w[2] << 8) & LIMB_MASK,
                        (int64_t)(w[2] >> 52 | w[3] << 12) & LIMB_MASK, (int64_t)(w[3] >> 48)}}}};
  number de[2][2] = {{{{0}}}, {{{0}}, {{1}}}}, last_d;
  matrix before = {{{0}}};
  int64_t y = 0;

  for (int i = 0; i < ROUNDS; i++) {
    const int now = i % 2, next = 1 - now;
    uint64_t f = (uint64_t)fg[now][0].limb[0], g = (uint64_t)fg[now][1].limb[0];
    matrix b = burst(&y, f, g), m = b;

    /* d and e are a round behind. Between two bursts, their work overlaps the steps' waiting. */
#pragma GCC unroll 1 /* or the loop outgrows the cache of decoded instructions */
    for (int j = 0; j < 2; j++) {
      if (i) combine(&de[next][j], before.row[j], de[now], 1);
      const uint64_t next_f = low_bits(b.row[0], f, g);
      g = low_bits(b.row[1], f, g);
      f = next_f;
      b = burst(&y, f, g);
      m = (matrix){{times(b.row[0], &m), times(b.row[1], &m)}};
    }
    combine(&fg[next][0], m.row[0], fg[now], 0);
    combine(&fg[next][1], m.row[1], fg[now], 0);
    before = m;
  }
  combine(&last_d, before.row[0], de[ROUNDS % 2], 1);

  /* The inverse is f d, where |d| <= 11p, and d is 0 modulo p if a is. 16p makes it positive. */
  const int64_t sign = fg[ROUNDS % 2][0].limb[LIMBS - 1] >> 63 | 1, *d = last_d.limb;
  wide sum = (wide)sign * d[0] - (wide)16 * 19;
  for (int i = 0; i < 4; i++) {
    const int64_t limb = sign * d[i + 1] + (i == 3 ? 16 << 15 : 0);
    sum += (wide)limb * (INT64_C(1) << (60 - 4 * i));
    w[i] = (uint64_t)sum;
    sum >>= 64;
  }
  const fe low = FE(w[0], w[1], w[2], w[3] & UINT64_MAX >> 1);
  const fe high = FE(19 * ((uint64_t)sum << 1 | w[3] >> 63), 0, 0, 0);
  fe_add(r, &low, &high);
}
