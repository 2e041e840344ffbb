/* Verifiers for a back end that has no prepared keys: the key is only checked. */
#include "units.h"
#include "verify.h"

static unsigned prepare(void *table, const unsigned char key[32], const verify_rule *rule) {
  return verify_read_key_vartime(table, key, rule);
}

static unsigned verify(const void *table, const signed_message *sm) {
  (void)table;
  stack_probe(VERIFY_STACK_BYTES);
  return verify_vartime(sm);
}

const verifiers_unit CRYPTO_NAMESPACE(verifiers_unit) = {sizeof(ge_extended), prepare, verify};
