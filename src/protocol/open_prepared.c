/* Prepared keys in SUPERCOP's form. */
#include "open_prepared.h"

#include "open.h"
#include "prepared.h"

typedef struct {
  ge_fixed_table minus_a;
  unsigned char pk[32];
  unsigned usable;
} prepared_key;

_Static_assert(sizeof(prepared_key) == PREPARED_KEY_BYTES, "the header gives the size");

int prepare_key(void *table, const unsigned char *pk) {
  prepared_key *key = table;
  stack_probe(VERIFY_STACK_BYTES);
  memmove(key->pk, pk, 32);
  key->usable = prepared_fill_vartime(&key->minus_a, key->pk, &rule_default);
  cpu_leave_vectors(CPU_COMPILED_FOR);
  return key->usable ? 0 : -1;
}

OWN_FRAME static unsigned holds_vartime(const prepared_key *key, const signed_message *sm) {
  ge_extended expected_r;
  sc h;
  return prepared_expected_r_vartime(&expected_r, &h, &key->minus_a, sm) &&
         verify_matches_encoding_vartime(&expected_r, sm->r, 0);
}

int open_prepared(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                  unsigned long long smlen, const void *table) {
  const prepared_key *key = table;
  signed_message parts;
  stack_probe(VERIFY_STACK_BYTES);
  const unsigned valid =
      key->usable && open_split_vartime(&parts, sm, smlen, key->pk) && holds_vartime(key, &parts);
  return open_finish(valid, m, mlen, sm, smlen);
}
