/* Verifying a batch. */
#include "verdicts.h"

int pace25519_verify_batch(uint8_t valid[], const pace25519_entry entries[], size_t count,
                           pace25519_rule rule) {
  const verify_rule *named = rule_named(rule);
  if (count > 1) {
    const int status = UNIT(batches)->verify(valid, entries, count, named);
    if (status != NO_MEMORY) return finish(status == 0);
  }

  unsigned all = 1;
  for (size_t i = 0; i < count; i++) {
    const uint8_t verdict = is_valid_vartime(&entries[i], named, NULL);
    if (valid) valid[i] = verdict;
    all &= verdict;
  }
  return finish(all);
}
