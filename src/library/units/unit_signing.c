/* Signers and signatures on one back end. */
#include "secret.h"
#include "sign_many.h"
#include "units.h"

enum { SEAL_BYTES = 32 };

/* The seal is the xor of the key's three parts and a constant. A signer that was wiped, even in
   part, or never made, does not have it. With part of its key gone, it would reveal the rest. */
typedef struct {
  signing_key key;
  unsigned char seal[SEAL_BYTES];
} signer_content;

_Static_assert(sizeof(signing_key) == 3 * (size_t)SEAL_BYTES, "the seal must cover it");
_Static_assert(sizeof(signer_content) == sizeof(pace25519_signer), "the public type must hold it");

/* Turns zeros into the seal, and the seal into zeros. */
static void toggle_seal(signer_content *content) {
  const unsigned char *key = (const unsigned char *)&content->key;
  for (size_t i = 0; i < SEAL_BYTES; i++)
    content->seal[i] ^= key[i] ^ key[SEAL_BYTES + i] ^ key[2 * (size_t)SEAL_BYTES + i] ^ 0x5c;
}

static int signer_from_seed(const secret_call *call) {
  signer_content content = {.seal = {0}};
  eddsa_expand(&content.key.secret, call->key);
  sign_public_key(content.key.public_key, &content.key.secret);
  toggle_seal(&content);
  memcpy(call->key_out, &content, sizeof content);
  memcpy(call->out, content.key.public_key, 32);
  return 0;
}

/* Returns 1 if the signer has its seal, else 0. */
static unsigned read_signer(signing_key *key, const pace25519_signer *signer) {
  signer_content content;
  secret_snapshot(&content, signer, sizeof content);
  toggle_seal(&content);
  *key = content.key;
  return secret_is_zero(content.seal, SEAL_BYTES);
}

static unsigned differs(const unsigned char a[64], const unsigned char b[64]) {
  unsigned char difference[64];
  for (size_t i = 0; i < 64; i++) difference[i] = a[i] ^ b[i];
  return 1 ^ secret_is_zero(difference, 64);
}

static int sign(const secret_call *call) {
  const signing_terms *terms = call->key;
  unsigned char prefix[DOMAIN_ROOM];
  signing_key key;
  unsigned usable = read_signer(&key, terms->signer);

  if (terms->refused) usable &= differs(call->in, terms->refused);
  if (terms->domain_size) memcpy(prefix, terms->domain, terms->domain_size);
  return sign_detached(call->out, &key, usable, call->in, call->length, NULL, prefix,
                       terms->domain_size);
}

_Static_assert((int)MOST_AT_ONCE <= MANY && (int)COPY_PREFIX == SIGN_MANY_PREFIX, "as in units.h");

static int sign_group(const secret_call *call) {
  const signing_group *group = call->key;
  unsigned char copies[call->length], *next = copies;
  signing_task tasks[MANY];

  for (size_t i = 0; i < group->count; i++) {
    const pace25519_request *request = &group->requests[i];
    signing_task *task = &tasks[i];
    task->usable = read_signer(&task->key, request->signer);
    task->signature = group->signatures[i];
    task->copy = next + COPY_PREFIX, task->length = request->length;
    if (task->length) secret_snapshot(task->copy, request->message, task->length);
    next = task->copy + task->length;
  }
  return sign_many(tasks, group->count);
}

const signing_unit CRYPTO_NAMESPACE(signing_unit) = {
    {signer_from_seed, SECRET_STACK_BYTES, 0},
    {sign, SECRET_STACK_BYTES + DOMAIN_ROOM + sizeof(signer_content), READER_ROOM},
    {sign_group, MANY_STACK_BYTES, (size_t)MOST_AT_ONCE *(COPY_PREFIX + LONGEST_AT_ONCE)},
};
