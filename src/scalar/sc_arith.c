/* Arithmetic modulo L by Barrett's method, in words of either size. */
#include "sc_words.h"
#include "secret.h"

#define N SC_WORDS

/* floor(2^512 / L), which falls short of the true quotient by less than 0.99. */
static const sc_word reciprocal[N + 1] = {SC_RECIPROCAL};

/* r[0, 2n) = r[0, n) + a * b, for n-word a and b. */
static inline void mul_add_words(sc_word *r, const sc_word *a, const sc_word *b, int n) {
  SC_UNROLL
  for (int i = 0; i < n; i++) {
    sc_word carry = 0;
    SC_UNROLL
    for (int j = 0; j < n; j++) {
      const sc_double_word t = (sc_double_word)a[i] * b[j] + r[i + j] + carry;
      r[i + j] = (sc_word)t;
      carry = (sc_word)(t >> SC_WORD_BITS);
    }
    r[i + n] = carry;
  }
}

/* r = x mod L, for any x below 2^512.
   The estimate q is below x / L by less than 0.99 (the reciprocal) + 2^-25 (x's dropped words) + 1
   (rounding). So x - qL is in [0, 2L): it fits in N words, and one subtraction finishes. */
static void reduce(sc *r, const sc_word x[2 * N]) {
  sc_word scaled[2 * N + 2] = {0}, multiple[2 * N] = {0}, less[N];
  const sc_word *q = scaled + N + 1;

  mul_add_words(scaled, x + N - 1, reciprocal, N + 1);
  mul_add_words(multiple, q, sc_order.word, N);
  sub_words(r->word, x, multiple);

  const sc_word keep = (sc_word)secret_mask(sub_words(less, r->word, sc_order.word));
  for (int i = 0; i < N; i++) r->word[i] = less[i] ^ (keep & (less[i] ^ r->word[i]));
}

void sc_from_wide_bytes(sc *r, const unsigned char s[64]) {
  sc_word x[2 * N];
  load_words(x, s, 64);
  reduce(r, x);
}

unsigned sc_from_canonical_bytes(sc *r, const unsigned char s[32]) {
  sc_word difference[N];
  load_words(r->word, s, 32);
  return sub_words(difference, r->word, sc_order.word);
}

void sc_to_bytes(unsigned char s[32], const sc *a) {
  const sc_word *word = a->word;
  SC_UNROLL
  for (int i = 0; i < 32; i += 8) {
    uint64_t x = 0;
    for (int at = 0; at < 64; at += SC_WORD_BITS) x |= (uint64_t)*word++ << at;
    store64_le(s + i, x);
  }
}

void sc_mul_add(sc *r, const sc *a, const sc *b, const sc *c) {
  sc_word x[2 * N];
  for (int i = 0; i < N; i++) x[i] = c->word[i];
  mul_add_words(x, a->word, b->word, N);
  reduce(r, x);
}
