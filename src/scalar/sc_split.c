/* Half-size scalars (Antipa, Brown, Gallant, Lambert, Struik and Vanstone), by Euclid's algorithm
   on L and h with Lehmer's speed-up. For 64-bit words.

   Euclid keeps r_i = (-1)^(i + 1) t_i h mod L, with t_i >= 0 and r_i t_(i+1) + r_(i+1) t_i = L. So
   when the remainder first falls below 2^127, its t is below 2^127 too. With 8L in place of L,
   the same holds for 2^128. */
#include "sc_words.h"

enum { HALF = 127 };

typedef struct {
  sc r;
  sc_double_word t;
} row;

static int length_vartime(const sc *a) { return (int)(sc_rank_vartime(a) >> SC_RANK_BITS); }

/* The row s x - t y, whose remainder is known to be in [0, 2^256). Signs alternate, so the t's add.
 */
static row combine(uint64_t s, const row *x, uint64_t t, const row *y) {
  row result = {.t = s * x->t + t * y->t};
  sc_double_word plus = 0, minus = 0;
  sc subtrahend;
  SC_UNROLL
  for (int i = 0; i < SC_WORDS; i++) {
    plus = (plus >> 64) + (sc_double_word)s * x->r.word[i];
    minus = (minus >> 64) + (sc_double_word)t * y->r.word[i];
    result.r.word[i] = (uint64_t)plus;
    subtrahend.word[i] = (uint64_t)minus;
  }
  sub_words(result.r.word, result.r.word, subtrahend.word);
  return result;
}

/* Takes the steps that the top 64 bits are sure of, and returns how many. A step starts only from
   a divisor above 2^(half - 1), since the top words give it to within 1 part in 16. */
static int lehmer_steps_vartime(row *x, row *y, int half) {
  const int at = length_vartime(&x->r) - 64;
  const uint64_t least = UINT64_C(1) << (half - at > 34 ? half - at : 34);
  uint64_t a = word_from(&x->r, (unsigned)at), b = word_from(&y->r, (unsigned)at), u0 = 1, v0 = 0,
           u1 = 0, v1 = 1;
  int steps = 0;

  for (; b >= least; steps++) {
    const uint64_t q = a / b, c = a % b, u2 = u0 + q * u1, v2 = v0 + q * v1;
    if (c < v2 || b - c < v1 + v2) break; /* Collins's test that the low bits cannot change q */
    a = b, b = c, u0 = u1, u1 = u2, v0 = v1, v1 = v2;
  }
  if (steps) {
    const row next_x = steps % 2 ? combine(v0, y, u0, x) : combine(u0, x, v0, y);
    *y = steps % 2 ? combine(u1, x, v1, y) : combine(v1, y, u1, x);
    *x = next_x;
  }
  return steps;
}

/* One step by long division, for a quotient that is too large or too close to call. */
static void one_step_vartime(row *x, row *y) {
  row remainder = *x;
  for (int k = length_vartime(&x->r) - length_vartime(&y->r); k >= 0; k--) {
    if (sc_take_multiple_vartime(&remainder.r, &y->r, k)) remainder.t += y->t << k;
  }
  *x = *y;
  *y = remainder;
}

unsigned sc_split_vartime(sc *rho, sc *tau, const sc *h, unsigned with_cofactor) {
  const int half = with_cofactor ? HALF + 1 : HALF;
  row x = {sc_order, 0}, y = {*h, 1};
  int steps = 0;

  if (with_cofactor) x = combine(8, &x, 0, &y);
  while (length_vartime(&y.r) > half) {
    const int taken = lehmer_steps_vartime(&x, &y, half);
    if (!taken) one_step_vartime(&x, &y);
    steps += taken ? taken : 1;
  }
  /* Neighbouring t's have no common factor, so an even one follows an odd one. That row's
     remainder is two bits longer on average, and at most h. */
  if (with_cofactor && y.t % 2 == 0) y = x, steps--;
  *rho = y.r;
  *tau = (sc){{(uint64_t)y.t, (uint64_t)(y.t >> 64)}};
  return (unsigned)steps % 2;
}
