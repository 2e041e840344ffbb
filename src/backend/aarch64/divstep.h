/* The word operations of fe_invert_divsteps.c, for aarch64. */
#ifndef PACE25519_DIVSTEP_H
#define PACE25519_DIVSTEP_H

#include <stdint.h>

#include "accumulator.h"

/* Steps for y = delta - 1/2. In assembly, because the compiler may not be trusted to keep a
   selection free of branches.

   Each step waits three cycles for the last. The parity of g is read before g is halved. And one
   subtraction gives g - f or, as g - ~f, g + f + 1, whose 1 the halving drops. */
ALWAYS_INLINE void divsteps(int64_t *y, int64_t *f, int64_t *g, int count) {
  int64_t twice_g = (int64_t)(2 * (uint64_t)*g), term, minus_y;

  UNROLL_LONG
  for (int i = 0; i < count; i++) {
    __asm__(
        "eor %[term], %[f], %[y], asr #63\n"
        "tst %[twice_g], #2\n"
        "csel %[term], %[term], xzr, ne\n"
        "neg %[minus_y], %[y]\n"
        "ccmp %[y], #0, #8, ne\n" /* "ge" now means that g is odd and delta positive */
        "sub %[twice_g], %[g], %[term]\n"
        "csinc %[y], %[minus_y], %[y], ge\n"
        "csel %[f], %[g], %[f], ge\n"
        "asr %[g], %[twice_g], #1"
        : [twice_g] "+&r"(twice_g), [y] "+&r"(*y), [f] "+&r"(*f), [g] "+&r"(*g), [term] "=&r"(term),
          [minus_y] "=&r"(minus_y)
        :
        : "cc");
  }
}

#endif
