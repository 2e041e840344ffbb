/* Part 3 of verify_rule.h: 8SB = 8R + 8H(R, A, M)A, or if `exact` the same without the 8s. */
#ifndef PACE25519_EQUATION_H
#define PACE25519_EQUATION_H

#include <string.h>

#include "ge.h"

#define verify_equation_vartime CRYPTO_NAMESPACE(verify_equation_vartime)

/* Given -A and -R. Each directory links one of the equation_*.c. */
unsigned verify_equation_vartime(const sc *s, const sc *h, const ge_extended minus_ar[2],
                                 unsigned exact);

/* Given the difference of the equation's two sides. */
static inline unsigned verify_error_is_allowed(const ge_completed *error, unsigned exact) {
  ge_projective p;
  if (!exact) return ge_has_small_order(error);
  ge_to_projective(&p, error);
  return fe_equal(&p.y, &p.z); /* only the neutral element has y = 1 */
}

/* Given SB - H(R, A, M)A. */
static inline unsigned verify_matches(const ge_extended *expected_r, const ge_extended *minus_r,
                                      unsigned exact) {
  ge_completed difference;
  ge_add(&difference, expected_r, minus_r);
  return verify_error_is_allowed(&difference, exact);
}

/* The same for a canonical encoding. An honest R is that very point, which shows without decoding
   it. */
static inline unsigned verify_matches_encoding_vartime(const ge_extended *expected_r,
                                                       const unsigned char r[32], unsigned exact) {
  unsigned char encoded[32];
  ge_extended minus_r;
  ge_encode(encoded, &expected_r->xyz);
  if (memcmp(encoded, r, 32) == 0) return 1;
  return !exact && ge_decode_one_negated_vartime(&minus_r, r) &&
         verify_matches(expected_r, &minus_r, 0);
}

#endif
