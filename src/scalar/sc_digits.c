/* Scalars as signed digits. */
#include <string.h>

#include "sc_words.h"

void sc_signed_radix16(int8_t digit[64], const sc *a) {
  unsigned carry = 0; /* none leaves the top digit, which is at most 1 + 1 */
  for (int i = 0; i < SC_WORDS; i++) {
    for (int at = 0; at < SC_WORD_BITS; at += 4) {
      const unsigned biased = (unsigned)(a->word[i] >> at & 15) + carry + 8;
      *digit++ = (int8_t)((int)(biased & 15) - 8);
      carry = biased >> 4;
    }
  }
}

/* A negative digit carries 1 into the bits above it, so the carry equals the window's top bit. Bits
   that equal the carry give zero digits. The next window thus starts at the next edge: a bit that
   differs from the one below. There, bit and carry sum to 1. */
int sc_sliding_windows_vartime(int8_t digit[256], const sc *a, int width) {
  const sc_word above_window = (sc_word)-1 << width;
  const int half = 1 << (width - 1);
  int top = -width;

  memset(digit, 0, 256);
  for (int i = 0; i < SC_WORDS; i++) {
    const int taken = top + width - SC_WORD_BITS * i;
    sc_word edges = a->word[i] ^ shift_words(a->word[i], i ? a->word[i - 1] : 0, 1);
    if (taken > 0) edges &= (sc_word)-1 << taken;
    while (edges) {
      const int zeros = sc_trailing_zeros_vartime(edges);
      top = SC_WORD_BITS * i + zeros;
      const int window = (int)(word_from(a, (unsigned)top) & ~above_window) | 1;
      digit[top] = (int8_t)((window ^ half) - half);
      edges &= above_window << zeros;
    }
  }
  return top < 0 ? 0 : top + 1;
}
