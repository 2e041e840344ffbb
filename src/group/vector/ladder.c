/* The Montgomery ladder, with the coordinates of its two points in the four lanes of a vector. This
   file prepares the state and reads the result. The back end's ladder_steps takes the steps.

   Each step multiplies by two constants: the curve's a24, and x1, the u of the starting point. Both
   stay the same for all 255 steps, so part of that work is done beforehand. An element is the sum
   of limb i times its weight w(i). Its product with a constant c is thus the sum of limb i times
   (c w(i) mod p), and ladder_set_factors computes those factors once. A step then puts the lower
   half of the limbs in one lane and the upper half in the next. Two lanes serve each constant, so
   both products together take half as long as one ordinary multiplication. */
#include "ladder.h"

#include <string.h>

#include "ladder_backend.h"

enum { STEPS = 255 };

/* Everything is reduced. */
typedef struct {
  quad points; /* z2 - x2, z2 + x2, z3 - x3, z3 + x3 */
  /* a24 w(i), a24 w(i + HALF_LIMBS), (x1 - 1) w(i), (x1 - 1) w(i + HALF_LIMBS) */
  quad factors[HALF_LIMBS];
  /* What each step's permutation of the vector is XORed with: 4 swaps the two points, and 0 keeps
     them. Entry i is for bit i of the scalar, so the loop reads it backwards. The last entry
     only fills the last byte's eight. */
  uint32_t swap[STEPS + 1];
} ladder_lanes;

/* A word for each bit of a byte. Given a plain loop over the bits, clang makes slow scatters. */
typedef uint32_t bit_words __attribute__((vector_size(8 * sizeof(uint32_t))));

void ladder_steps(ladder_lanes *s, size_t count);

void ladder(fe *r, const unsigned char n[32], const fe *u) {
  ladder_lanes state;
  fe c[4], x, z;

  /* P2 is at infinity, and P3 = (u : 1). */
  fe_negate(&c[0], &fe_one);
  c[1] = fe_one;
  fe_sub(&c[2], &fe_one, u);
  fe_add(&c[3], &fe_one, u);
  quad_from_elements(&state.points, c);
  ladder_set_factors(state.factors, u);

  /* Step i swaps if bits i and i + 1 differ. Bit 255 of a clamped n is 0. */
  for (size_t byte = 0; byte < 32; byte++) {
    const unsigned bits = n[byte] | (byte < 31 ? n[byte + 1] << 8 : 0), changes = bits ^ bits >> 1;
    const bit_words swaps = changes << 2 >> (bit_words){0, 1, 2, 3, 4, 5, 6, 7} & 4;
    memcpy(&state.swap[8 * byte], &swaps, sizeof swaps);
  }
  ladder_steps(&state, STEPS);

  /* A clamped n is even, so P2 = nP. */
  quad_to_elements(c, &state.points);
  fe_sub(&x, &c[1], &c[0]);
  fe_add(&z, &c[1], &c[0]);
  fe_invert(&z, &z);
  fe_mul(r, &x, &z);
}
