/* The steps that every kind of verification shares. The rule is in verify_rule.h.
   The inputs are public, and the time depends on them. */
#ifndef PACE25519_VERIFY_H
#define PACE25519_VERIFY_H

#include "eddsa.h"
#include "equation.h"
#include "ge.h"
#include "signed_message.h"
#include "stack.h"

#define verify_vartime CRYPTO_NAMESPACE(verify_vartime)

/* 1 if it is valid, else 0. Each directory links one of the verify_*.c. */
OWN_FRAME unsigned verify_vartime(const signed_message *sm);

/* 1 if the key meets part 1 of the rule; minus_a is then its negative. */
MUST_USE static inline unsigned verify_read_key_vartime(ge_extended *minus_a,
                                                        const unsigned char key[32],
                                                        const verify_rule *rule) {
  unsigned char a[32];
  return rule_read_point_vartime(a, key, rule, 1) && ge_decode_one_negated_vartime(minus_a, a);
}

/* 1 if the signature meets part 2; s is then its S. */
static inline unsigned verify_read_s(sc *s, const signed_message *sm) {
  return sc_from_canonical_bytes(s, sm->signature + 32);
}

/* h = H(R, A, M) */
static inline void verify_challenge(sc *h, const signed_message *sm) {
  unsigned char prefix[64];
  if (sm->digest) {
    sc_from_wide_bytes(h, sm->digest);
    return;
  }
  eddsa_challenge_prefix(prefix, sm->signature, sm->key);
  eddsa_hash(h, prefix, sizeof prefix, sm->message, sm->length);
}

/* r = SB - H(R, A, M)A */
static inline void verify_expected_r_vartime(ge_extended *r, const sc *s, const sc *h,
                                             const ge_extended *minus_a) {
  const ge_term term = {*h, *minus_a};
  ge_straus_vartime(r, &term, 1, s);
}

#endif
