/* Which Ed25519 signatures are valid. By default, (R, S) is valid under A exactly when
     1. A and R are canonical encodings of points, and neither has small order,
     2. S < L, and
     3. 8SB = 8R + 8H(R, A, M)A.
   Under a key of small order, anyone can sign anything; 32 zeros are such a key. A verify_rule may
   relax part 1 or tighten part 3, and every A and R passes through rule_read_point_vartime before
   it is decoded. */
#ifndef PACE25519_VERIFY_RULE_H
#define PACE25519_VERIFY_RULE_H

#include "must_use.h"

#define rule_read_point_vartime CRYPTO_NAMESPACE(rule_read_point_vartime)

/* How a rule departs from the default. */
typedef struct {
  void (*make_canonical[2])(unsigned char s[32]); /* for R and for A, where any encoding will do */
  unsigned char small_order;
  unsigned char exact; /* part 3 must hold without its factors of 8 */
} verify_rule;

static const verify_rule rule_default = {{0, 0}, 0, 0};

static inline unsigned rule_is_exact(const verify_rule *rule) { return rule && rule->exact; }

/* Returns 0 if the rule refuses s; a null rule refuses everything. Otherwise r is what to give the
   decoder, which finishes part 1: it refuses all but the canonical encodings of points. */
MUST_USE unsigned rule_read_point_vartime(unsigned char r[32], const unsigned char s[32],
                                          const verify_rule *rule, unsigned is_key);

#endif
