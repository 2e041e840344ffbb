/* The Montgomery ladder on v^2 = u^3 + A u^2 + u and on its twist. */
#ifndef PACE25519_LADDER_H
#define PACE25519_LADDER_H

#include "fe.h"

#define ladder_step CRYPTO_NAMESPACE(ladder_step)
#define ladder CRYPTO_NAMESPACE(ladder)

/* Two points x2 / z2 and x3 / z3, and their difference x1. All reduced (fe.h). */
typedef struct {
  fe x1, x2, z2, x3, z3;
} ladder_state;

/* From the back end: (P2, P3) becomes (2 P2, P2 + P3) if the secret bit swap is 0, and
   (2 P3, P2 + P3) if it is 1. The sum is symmetric, so only the doubling's input is selected. */
void ladder_step(ladder_state *s, unsigned swap);

/* With k the bits of n read so far, {P2, P3} = {kP, (k + 1)P}, in that order when k is even. This
   reads bits `high` down to `low`, given the bit that was read last, and returns bit `low`. */
static inline unsigned ladder_read(ladder_state *s, const unsigned char n[32], int high, int low,
                                   unsigned previous) {
  for (int i = high; i >= low; i--) {
    const unsigned bit = n[i >> 3] >> (i & 7) & 1;
    ladder_step(s, bit ^ previous);
    previous = bit;
  }
  return previous;
}

/* P2 = nP and P3 = (n + 1)P, where P has the given u, for a secret even n below 2^bits. */
static inline void ladder_run(ladder_state *s, const unsigned char n[32], int bits, const fe *u) {
  *s = (ladder_state){*u, fe_one, fe_zero, *u, fe_one};
  ladder_read(s, n, bits - 1, 0, 0);
}

/* Curve25519's: r = the u of nP, or 0 for the point at infinity, where P has the given u and n is
   clamped. */
void ladder(fe *r, const unsigned char n[32], const fe *u);

#endif
