/* Verifiers for a back end that has prepared keys. */
#include "backend_functions.h"
#include "prepared.h"

size_t table_bytes(void) { return sizeof(ge_fixed_table); }

unsigned prepare_table(void *table, const unsigned char key[32], const verify_rule *rule) {
  stack_probe(VERIFY_STACK_BYTES);
  return prepared_fill_vartime(table, key, rule);
}

unsigned verify_with_table(const void *table, const signed_message *sm) {
  stack_probe(VERIFY_STACK_BYTES);
  return prepared_verify_vartime(table, sm);
}
