/* Batches on one back end, with the workspace on the heap. */
#include <stdlib.h>
#include <string.h>

#include "batch.h"
#include "ge_order.h"
#include "random.h"
#include "stack.h"
#include "units.h"

typedef struct {
  const pace25519_entry *entries;
  const verify_rule *rule;
} request;

static unsigned read_entry(signed_message *sm, const void *entries, size_t i) {
  const request *r = entries;
  return entry_read_vartime(sm, &r->entries[i], r->rule);
}

/* Verifying one by one is better than waiting for a system that has only just booted. */
static unsigned draw(unsigned char *x, size_t size) {
  return system_random(x, size, RANDOM_NOT_WAITING);
}

static int verify_together(uint8_t valid[], const pace25519_entry entries[], size_t count,
                           const verify_rule *rule) {
  const request r = {entries, rule};
  const batch_source source = {&r, read_entry, draw,
                               rule_is_exact(rule) ? ge_have_order_l_vartime : NULL};
  const size_t most = count < BATCH_CHUNK ? count : BATCH_CHUNK;
  void *memory = malloc(ALIGNMENT + BATCH_SCRATCH(most) * sizeof(ge_scratch) +
                        BATCH_TERMS(most) * sizeof(ge_term) +
                        most * (sizeof(batch_claim) + sizeof(batch_coefficient) + 1));
  batch_space space;
  int status = 0;

  if (!memory) return NO_MEMORY;
  /* In falling order of alignment. */
  space.scratch = align_up(memory);
  space.terms = (void *)(space.scratch + BATCH_SCRATCH(most));
  space.claims = (void *)(space.terms + BATCH_TERMS(most));
  space.z = (void *)(space.claims + most);
  unsigned char *verdicts = (void *)(space.z + most);

  stack_probe(VERIFY_STACK_BYTES);
  for (size_t first = 0, size; first < count; first += size) {
    size = batch_next_chunk(count - first);
    batch_verify_vartime(verdicts, &source, first, size, &space);
    if (valid) memcpy(valid + first, verdicts, size);
    if (memchr(verdicts, 0, size)) status = -1;
  }
  free(memory);
  return status;
}

const batches_unit CRYPTO_NAMESPACE(batches_unit) = {verify_together};
