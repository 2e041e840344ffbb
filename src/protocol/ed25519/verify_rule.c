#include "verify_rule.h"

#include <string.h>

#include "bytes.h"
#include "small_order.h"

static void make_canonical_vartime(unsigned char s[32]) {
  const uint64_t p_low = (uint64_t)0 - 19, p_high = UINT64_MAX >> 1;
  const uint64_t low = load64_le(s), second = load64_le(s + 8), third = load64_le(s + 16);
  const uint64_t high = load64_le(s + 24) & p_high;
  const int near_zero = (second | third | high) == 0;
  const int near_p = (second & third) == UINT64_MAX && high == p_high;

  if (near_p && low >= p_low) { /* y -= p */
    memset(s, 0, 31);
    s[0] = (unsigned char)(low - p_low);
    s[31] &= 128;
  }
  /* x is 0, and so has no sign, exactly when y is 1 or -1. */
  if ((near_zero && low == 1) || (near_p && (low == p_low + 1 || low == p_low - 1))) s[31] &= 127;
}

/* For a canonical s. P and -P have the same order, so y decides. */
static unsigned has_small_order_vartime(const unsigned char s[32]) {
  for (size_t i = 0; i < sizeof small_order_y / sizeof *small_order_y; i++) {
    const unsigned char *y = small_order_y[i];
    if (s[0] == y[0] && (s[31] & 127) == y[31] && memcmp(s, y, 31) == 0) return 1;
  }
  return 0;
}

unsigned rule_read_point_vartime(unsigned char r[32], const unsigned char s[32],
                                 const verify_rule *rule) {
  memcpy(r, s, 32);
  if (!rule) return 0;
  if (rule->any_encoding) make_canonical_vartime(r);
  return rule->small_order || !has_small_order_vartime(r);
}
