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

int sc_sliding_windows_vartime(int8_t digit[256], const sc *a, int width) {
  unsigned carry = 0;
  int count = 0;

  memset(digit, 0, 256);
  for (int at = 0; at < 256;) {
    /* Bits that equal the carry give zero digits, and pass it on. A window must end in this word.
     */
    const sc_word bits = word_from(a, (unsigned)at);
    const sc_word differing = (bits ^ (0 - (sc_word)carry)) & (sc_word)-1 >> width;
    if (!differing) {
      at += SC_WORD_BITS - width;
      continue;
    }
    const int zeros = sc_trailing_zeros_vartime(differing);
    const unsigned window = ((unsigned)(bits >> zeros) + carry) & ((1U << width) - 1);
    at += zeros;
    carry = window >> (width - 1);
    digit[at] = (int8_t)((int)window - (int)(carry << width));
    count = at + 1;
    at += width;
  }
  return count;
}
