/* Messages that arrive in pieces, and the verifications that hash in the same way. */
#include "domain.h"
#include "secret.h"
#include "sha512.h"
#include "sha512_initial_state.h"
#include "verdicts.h"

/* Memory that was never begun, or was wiped, has neither. */
#define FOR_PREHASHING UINT64_C(0x9a3c51e07d2b46f8)
#define FOR_VERIFYING UINT64_C(0x5e81d7a4c3096bf2)

typedef struct __attribute__((may_alias)) {
  uint64_t purpose, length;
  unsigned char words[64], unhashed[SHA512_BLOCK];
  unsigned char signature[64], public_key[32];
  uint64_t rule;
} content;

_Static_assert(sizeof(content) <= sizeof(pace25519_stream), "the public type must hold it");

static void begin(content *s, uint64_t purpose) {
  s->purpose = purpose, s->length = 0;
  memcpy(s->words, sha512_initial_state, 64);
}

static void absorb(content *s, const unsigned char *piece, size_t size) {
  const size_t waiting = s->length % SHA512_BLOCK, missing = SHA512_BLOCK - waiting;

  if (!size) return;
  s->length += size;
  if (size < missing) {
    memcpy(s->unhashed + waiting, piece, size);
    return;
  }
  if (waiting) {
    memcpy(s->unhashed + waiting, piece, missing);
    crypto_hashblocks_sha512(s->words, s->unhashed, SHA512_BLOCK);
    piece += missing, size -= missing;
  }
  const size_t rest = (size_t)crypto_hashblocks_sha512(s->words, piece, size);
  memcpy(s->unhashed, piece + size - rest, rest);
}

static void end(unsigned char digest[64], const content *s) {
  const size_t waiting = s->length % SHA512_BLOCK;
  sha512_state state;

  memcpy(state.words, s->words, 64);
  state.length = s->length - waiting;
  sha512_end(digest, &state, NULL, 0, s->unhashed, waiting);
}

/* A message that is prehashed may be one to sign, and so a secret. */

static int absorb_secret(const secret_call *call) {
  absorb(call->key_out, call->in, (size_t)call->length);
  return 0;
}

static int end_secret(const secret_call *call) {
  const content *s = call->key_out;
  unsigned char digest[64];

  if (s->purpose == FOR_PREHASHING) end(digest, s);
  else memcpy(digest, no_digest, 64);
  secret_wipe(call->key_out, sizeof(pace25519_stream));
  memcpy(call->out, digest, 64);
  return 0;
}

void pace25519_prehash_begin(pace25519_stream *stream) { begin((content *)stream, FOR_PREHASHING); }

void pace25519_stream_update(pace25519_stream *stream, const uint8_t *piece, size_t length) {
  content *s = (content *)stream;

  if (s->purpose == FOR_VERIFYING) absorb(s, piece, length);
  else if (s->purpose == FOR_PREHASHING)
    guarded(&(secret_work){absorb_secret, HASH_STACK_BYTES, 0},
            (secret_call){.key_out = s, .in = piece, .length = length});
}

void pace25519_prehash_end(uint8_t digest[64], pace25519_stream *stream) {
  guarded(&(secret_work){end_secret, HASH_STACK_BYTES, 0},
          (secret_call){.out = digest, .key_out = stream});
}

static void begin_challenge(content *s, const unsigned char *domain, size_t domain_size,
                            const uint8_t signature[64], const uint8_t public_key[32],
                            pace25519_rule rule) {
  begin(s, FOR_VERIFYING);
  memcpy(s->signature, signature, 64), memcpy(s->public_key, public_key, 32);
  s->rule = (uint64_t)rule;
  absorb(s, domain, domain_size), absorb(s, s->signature, 32), absorb(s, s->public_key, 32);
}

static int end_challenge_vartime(content *s) {
  const pace25519_entry entry = {s->signature, s->public_key, NULL, 0};
  unsigned char digest[64];

  if (s->purpose != FOR_VERIFYING) return -1;
  s->purpose = 0;
  end(digest, s);
  return finish(is_valid_vartime(&entry, rule_named((pace25519_rule)s->rule), digest));
}

void pace25519_verify_begin(pace25519_stream *stream, const uint8_t signature[64],
                            const uint8_t public_key[32], pace25519_rule rule) {
  begin_challenge((content *)stream, NULL, 0, signature, public_key, rule);
}

int pace25519_verify_end(pace25519_stream *stream) {
  return end_challenge_vartime((content *)stream);
}

static int verify_in_context_vartime(const pace25519_entry *entry, const uint8_t *context,
                                     size_t context_length, int prehashed, pace25519_rule rule) {
  unsigned char domain[LONGEST_DOMAIN];
  const size_t domain_size = domain_write(domain, prehashed, context, context_length);
  content s;

  if (!domain_size) return -1;
  begin_challenge(&s, domain, domain_size, entry->signature, entry->public_key, rule);
  absorb(&s, entry->message, entry->length);
  return end_challenge_vartime(&s);
}

int pace25519_verify_ctx(const uint8_t signature[64], const uint8_t public_key[32],
                         const uint8_t *message, size_t length, const uint8_t *context,
                         size_t context_length, pace25519_rule rule) {
  const pace25519_entry entry = {signature, public_key, message, length};
  return verify_in_context_vartime(&entry, context, context_length, 0, rule);
}

int pace25519_verify_ph(const uint8_t signature[64], const uint8_t public_key[32],
                        const uint8_t digest[64], const uint8_t *context, size_t context_length,
                        pace25519_rule rule) {
  const pace25519_entry entry = {signature, public_key, digest, 64};
  if (memcmp(digest, no_digest, 64) == 0) return -1;
  return verify_in_context_vartime(&entry, context, context_length, 1, rule);
}
