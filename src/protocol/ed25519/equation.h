/* Part 3 of verify_rule.h: 8SB = 8R + 8H(R, A, M)A. */
#ifndef PACE25519_EQUATION_H
#define PACE25519_EQUATION_H

#include <string.h>

#include "ge.h"

#define verify_equation_vartime CRYPTO_NAMESPACE(verify_equation_vartime)

/* Given -A and -R. Each directory links one of the equation_*.c. */
unsigned verify_equation_vartime(const sc *s, const sc *h, const ge_extended minus_ar[2]);

/* Given SB - H(R, A, M)A. */
static inline unsigned verify_matches(const ge_extended *expected_r, const ge_extended *minus_r) {
  ge_completed difference;
  ge_add(&difference, expected_r, minus_r);
  return ge_has_small_order(&difference);
}

/* The same for an encoded R. An honest R is that very point, which shows without decoding it. */
static inline unsigned verify_matches_encoding_vartime(const ge_extended *expected_r,
                                                       const unsigned char r[32]) {
  unsigned char encoded[32];
  ge_extended minus_r;
  ge_encode(encoded, &expected_r->xyz);
  if (memcmp(encoded, r, 32) == 0) return 1;
  return ge_decode_one_negated_vartime(&minus_r, r) && verify_matches(expected_r, &minus_r);
}

#endif
