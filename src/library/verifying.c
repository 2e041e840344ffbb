/* Verifying one plain signature. */
#include "verdicts.h"

int pace25519_verify(const uint8_t signature[64], const uint8_t public_key[32],
                     const uint8_t *message, size_t length, pace25519_rule rule) {
  const pace25519_entry entry = {signature, public_key, message, length};
  return finish(is_valid_vartime(&entry, rule_named(rule), NULL));
}
