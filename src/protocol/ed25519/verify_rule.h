/* Which Ed25519 signatures are valid. By default, (R, S) is valid under A exactly when
     1. A and R are canonical encodings of points, and neither has small order,
     2. S < L, and
     3. 8SB = 8R + 8H(R, A, M)A.
   Under a key of small order, anyone can sign anything; 32 zeros are such a key. A verify_rule may
   relax part 1, and every A and R passes through rule_read_point_vartime before it is decoded. */
#ifndef PACE25519_VERIFY_RULE_H
#define PACE25519_VERIFY_RULE_H

#include "must_use.h"

#define rule_read_point_vartime CRYPTO_NAMESPACE(rule_read_point_vartime)

/* What a rule lets pass. */
typedef struct {
  unsigned char any_encoding; /* y >= p, or x = 0 with the sign bit set */
  unsigned char small_order;
} verify_rule;

static const verify_rule rule_default = {.any_encoding = 0, .small_order = 0};
static const verify_rule rule_zip215 = {.any_encoding = 1, .small_order = 1};

/* Returns 0 if the rule refuses s; a null rule refuses everything. Otherwise r is what to give the
   decoder, which finishes part 1: it refuses all but the canonical encodings of points. */
MUST_USE unsigned rule_read_point_vartime(unsigned char r[32], const unsigned char s[32],
                                          const verify_rule *rule);

#endif
