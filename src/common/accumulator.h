/* A signed sum of 64-bit products, in the compiler's 128-bit type. */
#ifndef PACE25519_ACCUMULATOR_H
#define PACE25519_ACCUMULATOR_H

#include <stdint.h>

#include "hints.h"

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
