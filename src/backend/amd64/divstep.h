/* The word operations of fe_invert_divsteps.c, for x86-64. */
#ifndef PACE25519_DIVSTEP_H
#define PACE25519_DIVSTEP_H

#include <stdint.h>

#include "hints.h"

/* One instruction in both of the compiler's syntaxes, since -masm=intel reverses the operands. */
#define OP(name, from, to) #name " {" from ", " to "|" to ", " from "};"
/* to = from >> count, where the count is an operand of the kind COUNT. */
#ifdef __BMI2__
#define COUNT "r"
#define SARX(count, from, to) "sarx {" count ", " from ", " to "|" to ", " from ", " count "};"
#else
#define COUNT "i"
#define SARX(count, from, to) OP(mov, from, to) OP(sar, count, to)
#endif

/* Steps for y = delta - 1/2. In assembly, because the compiler may not be trusted to keep a
   selection free of branches, and because the order matters.

   Each step waits for the last, so it is arranged to wait little. The parity of g is read before g
   is halved. And one subtraction gives g - f or, as g - ~f, g + f + 1, whose 1 the halving drops.
 */
ALWAYS_INLINE void divsteps(int64_t *y, int64_t *f, int64_t *g, int count) {
  int64_t twice_g = (int64_t)(2 * (uint64_t)*g), negative = *y >> 63, term, minus_y;

  UNROLL_LONG
  for (int i = 0; i < count; i++) {
    int64_t parity = twice_g;
    /* clang-format off */
    __asm__(
        OP(mov, "%[f]", "%[term]") OP(xor, "%[negative]", "%[term]")
        OP(and, "%[two]", "%[parity]") OP(cmovz, "%[parity]", "%[term]")
        OP(mov, "%[y]", "%[minus_y]") "neg %[minus_y]; inc %[y];"
        OP(cmp, "%[parity]", "%[negative]") /* below if g is odd and delta positive */
        OP(cmovb, "%[minus_y]", "%[y]") OP(cmovb, "%[g]", "%[f]")
        OP(sub, "%[term]", "%[g]")
        SARX("%[top]", "%[y]", "%[negative]") SARX("%[one]", "%[g]", "%[halved]")
        : [g] "=&r"(twice_g), [halved] "=r"(*g), [term] "=&r"(term), [minus_y] "=&r"(minus_y),
          [parity] "+&r"(parity), [negative] "+&r"(negative), [y] "+&r"(*y), [f] "+&r"(*f)
        : "0"(*g), [two] "i"(2), [one] COUNT(INT64_C(1)), [top] COUNT(INT64_C(63))
        : "cc");
    /* clang-format on */
  }
}

typedef struct {
  uint64_t low;
  int64_t high;
} accumulator;

/* sum += a b. From C, gcc spends three multiplications on this. */
ALWAYS_INLINE void accumulate(accumulator *sum, int64_t a, int64_t b) {
  __asm__("imul %[b];" OP(add, "%[a]", "%[low]") "adc {%%rdx, %[high]|%[high], rdx}"
          : [low] "+r"(sum->low), [high] "+r"(sum->high), [a] "+a"(a)
          : [b] "r"(b)
          : "rdx", "cc");
}

ALWAYS_INLINE uint64_t low_word(const accumulator *sum) { return sum->low; }

ALWAYS_INLINE void shift_down(accumulator *sum, int bits) {
  *sum = (accumulator){sum->low >> bits | (uint64_t)sum->high << (64 - bits), sum->high >> bits};
}

#endif
