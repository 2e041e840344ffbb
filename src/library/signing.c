/* The public functions that make signers and signatures. */
#include "dispatch.h"
#include "domain.h"

void pace25519_signer_from_seed(pace25519_signer *signer, uint8_t public_key[32],
                                const uint8_t seed[32]) {
  guarded(&UNIT_FOR_ONE(signing, PLANNED(hash))->signer_from_seed,
          (secret_call){.out = public_key, .key_out = signer, .key = seed});
}

static int sign(uint8_t signature[64], signing_terms terms, const uint8_t *message, size_t length) {
  return guarded(&UNIT_FOR_ONE(signing, PLANNED(hash))->sign,
                 (secret_call){.out = signature, .key = &terms, .in = message, .length = length});
}

int pace25519_sign(uint8_t signature[64], const pace25519_signer *signer, const uint8_t *message,
                   size_t length) {
  return sign(signature, (signing_terms){.signer = signer}, message, length);
}

static int sign_in_context(uint8_t signature[64], const pace25519_signer *signer,
                           const uint8_t *message, size_t length, const uint8_t *context,
                           size_t context_length, int prehashed) {
  unsigned char domain[LONGEST_DOMAIN];
  const signing_terms terms = {signer, domain,
                               domain_write(domain, prehashed, context, context_length),
                               prehashed ? no_digest : NULL};

  if (terms.domain_size) return sign(signature, terms, message, length);
  memset(signature, 0, 64);
  return -1;
}

int pace25519_sign_ctx(uint8_t signature[64], const pace25519_signer *signer,
                       const uint8_t *message, size_t length, const uint8_t *context,
                       size_t context_length) {
  return sign_in_context(signature, signer, message, length, context, context_length, 0);
}

int pace25519_sign_ph(uint8_t signature[64], const pace25519_signer *signer,
                      const uint8_t digest[64], const uint8_t *context, size_t context_length) {
  return sign_in_context(signature, signer, digest, 64, context, context_length, 1);
}

static int sign_one(uint8_t signature[64], const pace25519_request *r) {
  return sign(signature, (signing_terms){.signer = r->signer}, r->message, r->length);
}

/* Empties the group. */
static int sign_group(signing_group *group) {
  size_t bytes = 0;
  int status = 0;

  for (size_t i = 0; i < group->count; i++) bytes += COPY_PREFIX + group->requests[i].length;
  if (group->count == 1) status = sign_one(group->signatures[0], &group->requests[0]);
  else if (group->count)
    status = guarded(&UNIT(signing)->sign_many, (secret_call){.key = group, .length = bytes});
  group->count = 0;
  return status;
}

int pace25519_sign_many(uint8_t signatures[][64], const pace25519_request requests[],
                        size_t count) {
  signing_group group;
  int status = 0;

  group.count = 0;
  for (size_t i = 0; i < count; i++) {
    const pace25519_request request = requests[i];
    if (request.length > LONGEST_AT_ONCE) {
      status |= sign_one(signatures[i], &request);
    } else {
      group.requests[group.count] = request, group.signatures[group.count++] = signatures[i];
      if (group.count == MOST_AT_ONCE) status |= sign_group(&group);
    }
  }
  return status | sign_group(&group);
}
