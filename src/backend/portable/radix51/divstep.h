/* The word operations of fe_invert_divsteps.c, for any 64-bit machine. */
#ifndef PACE25519_DIVSTEP_H
#define PACE25519_DIVSTEP_H

#include <stdint.h>

#include "accumulator.h"

/* Steps for y = delta - 1/2. */
ALWAYS_INLINE void divsteps(int64_t *y, int64_t *f, int64_t *g, int count) {
  UNROLL_LONG
  for (int i = 0; i < count; i++) {
    int64_t odd = -(*g & 1), negative = *y >> 63;
    __asm__("" : "+r"(odd), "+r"(negative)); /* hides that these are masks, as secret_mask does */
    const int64_t exchange = odd & ~negative;
    const int64_t sum = *g - (odd & (*f ^ negative)); /* g - f, or g + f + 1 */
    *f ^= exchange & (*f ^ *g);
    *y = (*y ^ exchange) + 1;
    *g = sum >> 1;
  }
}

#endif
