/* What the public functions that verify have in common. */
#ifndef PACE25519_VERDICTS_H
#define PACE25519_VERDICTS_H

#include "dispatch.h"

#define rule_named pace25519_internal_rule_named

/* Null, which refuses everything, for a value that the header does not name. */
const verify_rule *rule_named(pace25519_rule name);

/* Every verdict leaves through this. */
static inline int finish(unsigned valid) {
  cpu_leave_vectors(chosen_traits());
  return valid ? 0 : -1;
}

/* `digest` is as in a signed_message. */
static inline uint8_t is_valid_vartime(const pace25519_entry *entry, const verify_rule *rule,
                                       const unsigned char *digest) {
  signed_message sm;
  if (!entry_read_vartime(&sm, entry, rule)) return 0;
  sm.digest = digest;
  return UNIT_FOR_ONE(verify, PLANNED(hash))->verify(&sm) != 0;
}

#endif
