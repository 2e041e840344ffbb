/* Arithmetic modulo 2^116 - 3 in two limbs of 58 bits. A limb times a word is about 2^122 at most,
   so the sum of a block's 32 such products still fits in 128 bits. */
#include "fingerprint.h"

#include "bytes.h"
#include "wide.h"

#define LIMB_MASK (UINT64_MAX >> 6)

/* low + 2^58 high, for any two 128-bit numbers. */
typedef struct {
  wide low, high;
} unreduced;

/* Digit i of x in base 2^58, for i below 3. */
static inline uint64_t digit(wide x, int i) {
  const uint64_t low = wide_low(x), high = wide_high(x);
  return (i == 0 ? low : i == 1 ? low >> 58 | high << 6 : high >> 52) & LIMB_MASK;
}

/* 2^116 = 3. Before the carries, low is below 2^60 + 2^14 and high below 2^59 + 2^14. */
static inline fingerprint reduce(unreduced x) {
  const uint64_t low = digit(x.low, 0) + 3 * (digit(x.low, 2) + digit(x.high, 1));
  const uint64_t high = digit(x.low, 1) + digit(x.high, 0) + 3 * digit(x.high, 2) + (low >> 58);
  return (fingerprint){(low & LIMB_MASK) + 3 * (high >> 58), high & LIMB_MASK};
}

/* x + a b, which adds less than 2^119 to each half. */
static inline unreduced add_product(unreduced x, fingerprint a, fingerprint b) {
  x.low = wide_mul_add(3 * a.high, b.high, wide_mul_add(a.low, b.low, x.low));
  x.high = wide_mul_add(a.high, b.low, wide_mul_add(a.low, b.high, x.high));
  return x;
}

void fingerprint_key_set(fingerprint key[FINGERPRINT_WORDS], const unsigned char secret[16]) {
  const unreduced zero = {WIDE_ZERO, WIDE_ZERO};

  key[0] = (fingerprint){load64_le(secret) & LIMB_MASK, load64_le(secret + 8) & LIMB_MASK};
  /* From two halves, so that few products wait for each other. */
  for (unsigned i = 1; i < FINGERPRINT_WORDS; i++)
    key[i] = reduce(add_product(zero, key[i >> 1], key[(i - 1) >> 1]));
}

void fingerprint_add(fingerprint *f, const fingerprint key[FINGERPRINT_WORDS],
                     const unsigned char *m, size_t blocks) {
  for (; blocks; blocks--, m += FINGERPRINT_BLOCK) {
    unreduced sum = {WIDE_ZERO, WIDE_ZERO};
#pragma GCC unroll 4 /* as fast as all 32, and smaller */
    for (size_t i = 0; i < FINGERPRINT_WORDS; i++) {
      const uint64_t word = load64_le(m + 8 * i);
      sum.low = wide_mul_add(word, key[i].low, sum.low);
      sum.high = wide_mul_add(word, key[i].high, sum.high);
    }
    *f = reduce(add_product(sum, *f, key[FINGERPRINT_WORDS - 1]));
  }
}
