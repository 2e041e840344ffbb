/* The public functions that verify, as far as they are the same for every back end. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "dispatch.h"

/* Null, which refuses everything, for a value that the header does not name. */
static const verify_rule *rule_named(pace25519_rule name) {
  switch (name) {
    case PACE25519_RFC8032:
      return &rule_default;
    case PACE25519_ZIP215:
      return &rule_zip215;
  }
  return NULL;
}

/* Every verdict leaves through this. */
static int finish(unsigned valid) {
  cpu_leave_vectors(chosen_traits());
  return valid ? 0 : -1;
}

static uint8_t is_valid_vartime(const pace25519_entry *entry, const verify_rule *rule) {
  signed_message sm;
  return entry_read_vartime(&sm, entry, rule) && chosen_backend()->verify(&sm);
}

int pace25519_verify(const uint8_t signature[64], const uint8_t public_key[32],
                     const uint8_t *message, size_t length, pace25519_rule rule) {
  const pace25519_entry entry = {signature, public_key, message, length};
  return finish(is_valid_vartime(&entry, rule_named(rule)));
}

int pace25519_verify_batch(uint8_t valid[], const pace25519_entry entries[], size_t count,
                           pace25519_rule rule) {
  const verify_rule *named = rule_named(rule);
  const int status =
      count > 1 ? chosen_backend()->verify_batch(valid, entries, count, named) : NO_BATCH;
  if (status != NO_BATCH) return finish(status == 0);

  unsigned all = 1;
  for (size_t i = 0; i < count; i++) {
    const uint8_t verdict = is_valid_vartime(&entries[i], named);
    if (valid) valid[i] = verdict;
    all &= verdict;
  }
  return finish(all);
}

struct pace25519_verifier {
  uint8_t public_key[32];
  const verify_rule *rule;
  void *table; /* behind this struct, in the same allocation */
};

pace25519_verifier *pace25519_verifier_new(const uint8_t public_key[32], pace25519_rule rule) {
  const backend_functions *backend = chosen_backend();
  pace25519_verifier *verifier = malloc(sizeof *verifier + ALIGNMENT + backend->prepared_bytes());

  if (!verifier) {
    errno = ENOMEM;
    return NULL;
  }
  memcpy(verifier->public_key, public_key, 32);
  verifier->rule = rule_named(rule);
  verifier->table = align_up(verifier + 1);
  if (finish(backend->prepare(verifier->table, verifier->public_key, verifier->rule)) == 0)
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
                chosen_backend()->verify_prepared(verifier->table, &sm));
}

void pace25519_verifier_free(pace25519_verifier *verifier) { free(verifier); }
