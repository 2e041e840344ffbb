/* Which Ed25519 signatures are valid. By default, (R, S) is valid under A exactly when
     1. A and R are canonical encodings of points, and neither has small order,
     2. S < L, and
     3. 8SB = 8R + 8H(R, A, M)A.
   Under a key of small order, anyone can sign anything; 32 zeros are such a key. A verify_rule may
   relax part 1, and every A and R passes through rule_read_point_vartime before it is decoded. */
#ifndef PACE25519_VERIFY_RULE_H
#define PACE25519_VERIFY_RULE_H

#include <string.h>

#include "bytes.h"
#include "must_use.h"
#include "small_order.h"

/* What a rule lets pass. */
typedef struct {
  unsigned char any_encoding; /* y >= p, or x = 0 with the sign bit set */
  unsigned char small_order;
} verify_rule;

static const verify_rule rule_default = {.any_encoding = 0, .small_order = 0};
static const verify_rule rule_zip215 = {.any_encoding = 1, .small_order = 1};

static inline void rule_make_canonical_vartime(unsigned char s[32]) {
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
static inline unsigned rule_has_small_order_vartime(const unsigned char s[32]) {
  for (size_t i = 0; i < sizeof small_order_y / sizeof *small_order_y; i++) {
    const uint64_t *y = small_order_y[i];
    if (load64_le(s) == y[0] && load64_le(s + 8) == y[1] && load64_le(s + 16) == y[2] &&
        (load64_le(s + 24) & UINT64_MAX >> 1) == y[3]) {
      return 1;
    }
  }
  return 0;
}

/* Returns 0 if the rule refuses s; a null rule refuses everything. Otherwise r is what to give the
   decoder, which finishes part 1: it refuses all but the canonical encodings of points. */
MUST_USE static inline unsigned rule_read_point_vartime(unsigned char r[32],
                                                        const unsigned char s[32],
                                                        const verify_rule *rule) {
  memcpy(r, s, 32);
  if (!rule) return 0;
  if (rule->any_encoding) rule_make_canonical_vartime(r);
  return rule->small_order || !rule_has_small_order_vartime(r);
}

#endif
