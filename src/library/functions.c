/* The public functions of the curve, as far as they are the same for every back end. */
#include <errno.h>
#include <stdlib.h>

#include "dispatch.h"
#include "secret.h"

void pace25519_signer_from_seed(pace25519_signer *signer, uint8_t public_key[32],
                                const uint8_t seed[32]) {
  chosen_backend()->signer_from_seed(signer, public_key, seed);
}

void pace25519_signer_wipe(pace25519_signer *signer) { secret_wipe(signer, sizeof *signer); }

void pace25519_sign(uint8_t signature[64], const pace25519_signer *signer, const uint8_t *message,
                    size_t length) {
  chosen_backend()->sign(signature, signer, message, length);
}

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

static uint8_t is_valid_vartime(const pace25519_entry *entry, pace25519_rule rule) {
  signed_message sm;
  return entry_read_vartime(&sm, entry, rule_named(rule)) && chosen_backend()->verify(&sm);
}

int pace25519_verify(const uint8_t signature[64], const uint8_t public_key[32],
                     const uint8_t *message, size_t length, pace25519_rule rule) {
  const pace25519_entry entry = {signature, public_key, message, length};
  return is_valid_vartime(&entry, rule) ? 0 : -1;
}

int pace25519_verify_batch(uint8_t valid[], const pace25519_entry entries[], size_t count,
                           pace25519_rule rule) {
  int status = count > 1 ? chosen_backend()->verify_batch(valid, entries, count, rule_named(rule))
                         : NO_BATCH;
  if (status != NO_BATCH) return status;

  status = 0;
  for (size_t i = 0; i < count; i++) {
    const uint8_t verdict = is_valid_vartime(&entries[i], rule);
    if (valid) valid[i] = verdict;
    if (!verdict) status = -1;
  }
  return status;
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
  if (backend->prepare(verifier->table, verifier->public_key, verifier->rule)) return verifier;
  free(verifier);
  errno = EINVAL;
  return NULL;
}

int pace25519_verifier_verify(const pace25519_verifier *verifier, const uint8_t signature[64],
                              const uint8_t *message, size_t length) {
  if (!verifier) return -1;

  const pace25519_entry entry = {signature, verifier->public_key, message, length};
  signed_message sm;
  if (!entry_read_vartime(&sm, &entry, verifier->rule)) return -1;
  return chosen_backend()->verify_prepared(verifier->table, &sm) ? 0 : -1;
}

void pace25519_verifier_free(pace25519_verifier *verifier) { free(verifier); }

void pace25519_x25519_public(uint8_t public_key[32], const uint8_t secret[32]) {
  chosen_backend()->x25519_public(public_key, secret);
}

int pace25519_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t public_key[32]) {
  unsigned any = 0;
  chosen_backend()->x25519(shared, secret, public_key);
  for (int i = 0; i < 32; i++) any |= shared[i];
  return -(int)((any - 1) >> 8 & 1);
}
