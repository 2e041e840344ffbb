/* A signature of the 252-bit system is valid exactly when
     1. A is below p and encodes a point of order L,
     2. S < L, and
     3. R is the encoding of SB - H(A, R, M)A, byte for byte. */
#ifndef PACE25519_VERIFY_RULE_H
#define PACE25519_VERIFY_RULE_H

#include <string.h>

#include "must_use.h"

/* This system has only the one rule. */
typedef unsigned char verify_rule;
static const verify_rule rule_default = 0;

static inline unsigned rule_is_exact(const verify_rule *rule) { return rule != NULL; }

/* Its decoder does all of part 1. */
MUST_USE static inline unsigned rule_read_point_vartime(unsigned char r[32],
                                                        const unsigned char s[32],
                                                        const verify_rule *rule, unsigned is_key) {
  (void)is_key;
  memcpy(r, s, 32);
  return rule != NULL;
}

#endif
