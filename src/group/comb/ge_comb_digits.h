/* What every multiplication by combs needs: a scalar's digits, and the first point of the sum. */
#ifndef PACE25519_GE_COMB_DIGITS_H
#define PACE25519_GE_COMB_DIGITS_H

#include "ge_combs.h"
#include "sc_words.h"
#include "secret.h"

/* Each comb's digits, with a set bit for 1 and a clear one for -1. They are the bits of
   (e + 2^D - 1) / 2, for D digits. Here e is a or a - L, whichever is odd, so the halving is a
   shift, and adding 2^(D - 1) flips the sign bit. */
static inline void comb_recode(uint64_t block[COMBS], const sc *a) {
  const sc_word even = (sc_word)secret_mask(~a->word[0] & 1);
  sc e;

  for (int i = 0; i < SC_WORDS; i++) e.word[i] = even & sc_order.word[i];
  sub_words(e.word, a->word, e.word);
  e.word[SC_WORDS - 1] ^= (sc_word)1 << COMB_BITS % SC_WORD_BITS;
  for (unsigned comb = 0, at = 1; comb < COMBS; at += TEETH * comb_spacing(comb++)) {
    block[comb] = 0;
    for (unsigned i = 0; i < 64; i += SC_WORD_BITS)
      block[comb] |= (uint64_t)word_from(&e, at + i) << i;
  }
}

/* Bits 0, s, ..., 4s of the digits. One product moves bit i s to 59 + i, and no other bit there. */
static inline unsigned comb_gather(uint64_t digits, unsigned s) {
  uint64_t teeth = 0, mover = 0;
  SC_UNROLL
  for (unsigned i = 0; i < TEETH; i++) {
    teeth |= UINT64_C(1) << i * s;
    mover |= UINT64_C(1) << (64 - TEETH + i - i * s);
  }
  return (unsigned)((digits & teeth) * mover >> (64 - TEETH));
}

/* The teeth of one comb, with that many doublings still to come. */
static inline unsigned comb_teeth(const uint64_t block[COMBS], unsigned comb, unsigned shift) {
  enum { NARROW = COMB_STEPS / COMBS };
  const uint64_t digits = block[comb] >> shift;
  return comb_spacing(comb) == NARROW ? comb_gather(digits, NARROW)
                                      : comb_gather(digits, NARROW + 1);
}

/* r = p, which saves the first addition. */
static inline void comb_start(ge_extensible *r, const ge_half_niels *p) {
  fe_sub(&r->xyz.x, &p->beta, &p->alpha);
  fe_add(&r->xyz.y, &p->beta, &p->alpha);
  r->xyz.z = fe_one;
  r->t1 = r->xyz.x;
  r->t2 = r->xyz.y;
}

#endif
