/* Verifying under a key that has a table. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "verdicts.h"

struct pace25519_verifier {
  uint8_t public_key[32];
  const verify_rule *rule;
  void *table; /* behind this struct, in the same allocation */
};

pace25519_verifier *pace25519_verifier_new(const uint8_t public_key[32], pace25519_rule rule) {
  const verifiers_unit *unit = UNIT(verifiers);
  pace25519_verifier *verifier = malloc(sizeof *verifier + ALIGNMENT + unit->table_bytes);

  if (!verifier) {
    errno = ENOMEM;
    return NULL;
  }
  memcpy(verifier->public_key, public_key, 32);
  verifier->rule = rule_named(rule);
  verifier->table = align_up(verifier + 1);
  if (finish(unit->prepare(verifier->table, verifier->public_key, verifier->rule)) == 0)
    return verifier;
  free(verifier);
  errno = EINVAL;
  return NULL;
}

int pace25519_verifier_verify(const pace25519_verifier *verifier, const uint8_t signature[64],
                              const uint8_t *message, size_t length) {
  if (!verifier) return -1;

  const pace25519_entry entry = {signature, verifier->public_key, message, length};
  signed_message sm;
  return finish(entry_read_vartime(&sm, &entry, verifier->rule) &&
                UNIT_FOR_ONE(verifiers, PLANNED(hash))->verify(verifier->table, &sm));
}

void pace25519_verifier_free(pace25519_verifier *verifier) { free(verifier); }
