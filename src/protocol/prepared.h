/* Verification under a key that is used many times. With a table for A as well as for B,
   SB - H(R, A, M)A needs few doublings or none. */
#ifndef PACE25519_PREPARED_H
#define PACE25519_PREPARED_H

#include "ge_fixed.h"
#include "verify.h"

/* Fills the table and returns 1, or returns 0 if the rule refuses the key. */
OWN_FRAME static unsigned prepared_fill_vartime(ge_fixed_table *table, const unsigned char key[32],
                                                const verify_rule *rule) {
  ge_extended minus_a;
  if (!verify_read_key_vartime(&minus_a, key, rule)) return 0;
  ge_fixed_prepare(table, &minus_a);
  return 1;
}

/* Sets h and r = SB - hA and returns 1, or returns 0 if S is refused. If A has a small-order part
   and h is even, r is off by the point that the table gives for S = h = 0. */
static inline unsigned prepared_expected_r_vartime(ge_extended *r, sc *h,
                                                   const ge_fixed_table *table,
                                                   const signed_message *sm) {
  sc s;
  if (!verify_read_s(&s, sm)) return 0;
  verify_challenge(h, sm);
  ge_fixed_double_mult_vartime(r, h, table, &s);
  return 1;
}

#endif
