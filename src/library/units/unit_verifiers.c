/* Verifiers for a back end that has prepared keys. */
#include "prepared.h"
#include "units.h"

typedef struct {
  ge_fixed_table minus_a;
  ge_extended correction; /* for an exact rule, what an even h leaves to be added */
  unsigned needs_correction;
} table;

static unsigned prepare(void *memory, const unsigned char key[32], const verify_rule *rule) {
  table *t = memory;

  stack_probe(VERIFY_STACK_BYTES);
  if (!prepared_fill_vartime(&t->minus_a, key, rule)) return 0;
  t->needs_correction = 0;
  if (rule->exact) {
    ge_fixed_double_mult_vartime(&t->correction, &sc_zero, &t->minus_a, &sc_zero);
    ge_negate(&t->correction);
    t->needs_correction = !fe_equal(&t->correction.xyz.y, &t->correction.xyz.z);
  }
  return 1;
}

OWN_FRAME static unsigned holds_vartime(const table *t, const signed_message *sm) {
  ge_extended expected_r;
  ge_completed sum;
  sc h;

  if (!prepared_expected_r_vartime(&expected_r, &h, &t->minus_a, sm)) return 0;
  if (t->needs_correction && h.word[0] % 2 == 0) {
    ge_add(&sum, &expected_r, &t->correction);
    ge_to_extended(&expected_r, &sum);
  }
  return verify_matches_encoding_vartime(&expected_r, sm->r, sm->exact);
}

static unsigned verify(const void *memory, const signed_message *sm) {
  stack_probe(VERIFY_STACK_BYTES);
  return holds_vartime(memory, sm);
}

const verifiers_unit CRYPTO_NAMESPACE(verifiers_unit) = {sizeof(table), prepare, verify};
