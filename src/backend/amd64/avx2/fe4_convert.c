/* Between four elements in radix 2^64 and their lanes. */
#include <string.h>

#include "fe4.h"

/* Limb i has weight 2^offset(i). */
ALWAYS_INLINE int offset(int i) { return (51 * i + 1) / 2; }

/* In: any four words. Out: reduced, since bit 255 adds only 19 to limb 0. */
void fe4_from_elements(fe4_wide *r, const fe a[4]) {
  lanes row[4], w[4];
  memcpy(row, a, sizeof row);
  lanes_transpose(&w[0], &w[1], &w[2], &w[3], row[0], row[1], row[2], row[3]);
  UNROLL
  for (int i = 0; i < 10; i++) {
    const int word = offset(i) / 64, at = offset(i) % 64, width = 26 - i % 2;
    lanes bits = w[word] >> at;
    if (at + width > 64) bits |= w[word + 1] << (64 - at);
    r->limb[i] = bits & ((1 << width) - 1);
  }
  r->limb[0] += lanes_select((lanes){0}, (lanes){19, 19, 19, 19}, w[3]);
}

/* In: reduced, hence below 2^255 + 2^246. Out: reduced. */
void fe4_to_elements(fe r[4], const fe4_wide *a) {
  lanes carry = {0}, row[4], w[4] = {{0}};
  UNROLL
  for (int i = 0; i < 10; i++) {
    const int word = offset(i) / 64, at = offset(i) % 64, width = i == 9 ? 26 : 26 - i % 2;
    const lanes sum = a->limb[i] + carry, bits = sum & ((1 << width) - 1);
    carry = sum >> width;
    w[word] |= bits << at;
    if (at + width > 64) w[word + 1] |= bits >> (64 - at);
  }
  lanes_transpose(&row[0], &row[1], &row[2], &row[3], w[0], w[1], w[2], w[3]);
  memcpy(r, row, sizeof row);
}
