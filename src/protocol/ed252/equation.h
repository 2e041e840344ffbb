/* Part 3 of verify_rule.h. */
#ifndef PACE25519_EQUATION_H
#define PACE25519_EQUATION_H

#include "ge.h"

static inline unsigned verify_matches_encoding_vartime(const ge_extended *expected_r,
                                                       const unsigned char r[32], unsigned exact) {
  (void)exact;
  return ge_has_encoding_vartime(&expected_r->xyz, r);
}

#endif
