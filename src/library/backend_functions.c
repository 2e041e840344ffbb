/* One back end's entry points. This file is compiled once for each, beside its directory's parts.
 */
#include "backend_functions.h"

#include "secret.h"
#include "sign.h"
#include "verify.h"
#include "x25519.h"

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

static int sign(const secret_call *call) {
  signer_content content;
  secret_snapshot(&content, call->key, sizeof content);
  toggle_seal(&content);
  const unsigned sealed = secret_is_zero(content.seal, SEAL_BYTES);
  return sign_detached(call->out, &content.key, sealed, call->in, call->length, NULL);
}

static int agree(const secret_call *call) {
  x25519(call);
  return -(int)secret_is_zero(call->out, 32);
}

static unsigned verify(const signed_message *sm) {
  stack_probe(VERIFY_STACK_BYTES);
  return verify_vartime(sm);
}

const backend_functions CRYPTO_NAMESPACE(functions) = {
    .signer_from_seed = {signer_from_seed, SECRET_STACK_BYTES, 0},
    .sign = {sign, SECRET_STACK_BYTES, READER_ROOM},
    .x25519_public = {x25519_base, SECRET_STACK_BYTES, 0},
    .agree = {agree, SECRET_STACK_BYTES, 0},
    .verify = verify,
    .prepare = prepare_table,
    .verify_prepared = verify_with_table,
    .prepared_bytes = table_bytes,
    .verify_batch = verify_together,
};
