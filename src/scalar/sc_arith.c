/* Arithmetic modulo L by Barrett's method, in words of either size. */
#include "sc_words.h"
#include "secret.h"

#define N SC_WORDS

/* floor(2^512 / L), which falls short of the true quotient by less than 0.99. */
static const sc_word reciprocal[N + 1] = {SC_RECIPROCAL};

/* r[0, 2n) = r[0, n) + a * b, for n-word a and b, without the products below word `lowest`. */
static inline void mul_add_words(sc_word *r, const sc_word *a, const sc_word *b, int n,
                                 int lowest) {
  SC_UNROLL
  for (int i = 0; i < n; i++) {
    sc_word carry = 0;
    SC_UNROLL
    for (int j = 0; j < n; j++) {
      if (i + j < lowest) continue;
      const sc_double_word t = (sc_double_word)a[i] * b[j] + r[i + j] + carry;
      r[i + j] = (sc_word)t;
      carry = (sc_word)(t >> SC_WORD_BITS);
    }
    r[i + n] = carry;
  }
}

/* r = x mod L, for any x below 2^512.
   The estimate q is below x / L by less than 0.99 (the reciprocal) + 2^-24 (the words and products
   that are left out) + 1 (rounding). So x - (q + 1)L is in [-L, L): its sign is the top bit of N
   words, and one addition finishes. */
static void reduce(sc *r, const sc_word x[2 * N]) {
  sc_word scaled[2 * N + 2] = {0}, multiple[2 * N] = {SC_ORDER}, rest[N];
  const sc_word *q = scaled + N + 1;
  sc_double_word sum = 0;

  mul_add_words(scaled, x + N - 1, reciprocal, N + 1, N - 1);
  mul_add_words(multiple, q, sc_order.word, N, 0);
  sub_words(rest, x, multiple);

  const sc_word negative = (sc_word)secret_mask((unsigned)(rest[N - 1] >> (SC_WORD_BITS - 1)));
  SC_UNROLL
  for (int i = 0; i < N; i++) {
    sum = (sum >> SC_WORD_BITS) + rest[i] + (negative & sc_order.word[i]);
    r->word[i] = (sc_word)sum;
  }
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
  mul_add_words(x, a->word, b->word, N, 0);
  reduce(r, x);
}
