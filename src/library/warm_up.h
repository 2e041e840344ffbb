/* After a pause, a call's code and tables have left the caches. The CPU would fetch them a few
   lines at a time, and wait for memory each time. Read as data beforehand, many lines travel at
   once. */
#ifndef PACE25519_WARM_UP_H
#define PACE25519_WARM_UP_H

#include <stdint.h>

/* The code or the constants of one object. A list of these ends with a null start. */
typedef struct {
  const volatile unsigned char *start, *end;
} extent;

/* For the tables: the names that extent.h gives an object, and its two entries in a list. */
#define DECLARE_EXTENTS(object)                                          \
  extern const unsigned char object##_code_start[], object##_code_end[], \
      object##_constants_start[], object##_constants_end[]
#define BOTH_EXTENTS(object) \
  {object##_code_start, object##_code_end}, { object##_constants_start, object##_constants_end }

/* These are loads, since prefetches gained far less on Zen 5. The fewer instructions there
   are between them, the more of them the CPU sees at once. They also read the padding that
   AddressSanitizer puts between constants. */
__attribute__((no_sanitize_address)) static inline void warm_up(const extent *next) {
  enum { LINE = 64, STRIDE = 8 * LINE };
  for (; next && next->start; next++) {
    const volatile unsigned char *at = next->start;
    uintptr_t left = (uintptr_t)next->end - (uintptr_t)at;
    for (; left >= STRIDE; left -= STRIDE, at += STRIDE) {
#pragma GCC unroll 8
      for (unsigned i = 0; i < STRIDE; i += LINE) (void)at[i];
    }
    for (unsigned i = 0; i < left; i += LINE) (void)at[i];
  }
}

#endif
