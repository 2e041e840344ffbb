/* Verifiers for a back end that has no prepared keys: the key is only checked. */
#include "backend_functions.h"
#include "verify.h"

size_t table_bytes(void) { return sizeof(ge_extended); }

unsigned prepare_table(void *table, const unsigned char key[32], const verify_rule *rule) {
  return verify_read_key_vartime(table, key, rule);
}

unsigned verify_with_table(const void *table, const signed_message *sm) {
  (void)table;
  stack_probe(VERIFY_STACK_BYTES);
  return verify_vartime(sm);
}
