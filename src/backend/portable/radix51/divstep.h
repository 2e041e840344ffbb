/* The word operations of fe_invert_divsteps.c, for any 64-bit machine. */
#ifndef PACE25519_DIVSTEP_H
#define PACE25519_DIVSTEP_H

#include <stdint.h>

#include "hints.h"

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

typedef struct {
  __extension__ __int128 value;
} accumulator;

/* sum += a b */
ALWAYS_INLINE void accumulate(accumulator *sum, int64_t a, int64_t b) {
  __asm__("" : "+r"(a), "+r"(b)); /* or gcc widens both first, and multiplies three times */
  sum->value += __extension__(__int128) a * b;
}

ALWAYS_INLINE uint64_t low_word(const accumulator *sum) { return (uint64_t)sum->value; }
ALWAYS_INLINE void shift_down(accumulator *sum, int bits) { sum->value >>= bits; }

#endif
