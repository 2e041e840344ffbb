/* A unit does one job on one back end. These are the jobs, as the public functions see them. Each
   file of units/ defines one, and is compiled once for each back end that has it. */
#ifndef PACE25519_UNITS_H
#define PACE25519_UNITS_H

#include <stddef.h>

#include "crypto_hashblocks_sha512.h"
#include "pace25519.h"
#include "secret_guard.h"
#include "signed_message.h"

/* The most items in one guarded call of a function for many, and the longest message in it. */
enum { MOST_AT_ONCE = 16, LONGEST_AT_ONCE = 704, COPY_PREFIX = 64 };

/* RFC 8032's dom2 at its longest, and the scratch that signing needs after it. */
enum { LONGEST_DOMAIN = 34 + 255, DOMAIN_ROOM = LONGEST_DOMAIN + 64 };

/* A signer, with what its hashes begin with. */
typedef struct {
  const pace25519_signer *signer;
  const unsigned char *domain;
  size_t domain_size;
  const unsigned char *refused; /* if not null, a message of 64 bytes that is not to be signed */
} signing_terms;

typedef struct {
  pace25519_request requests[MOST_AT_ONCE];
  uint8_t *signatures[MOST_AT_ONCE];
  size_t count;
} signing_group;

typedef struct {
  hashblocks_function *blocks;
} hash_unit;

typedef struct {
  secret_work signer_from_seed; /* key_out and out receive the signer and the public key */
  secret_work sign;             /* key is a signing_terms */
  secret_work sign_many; /* key is a signing_group; length, its messages plus COPY_PREFIX each */
} signing_unit;

/* X25519, with the arguments of x25519.h and x25519_many.h. */
typedef struct {
  secret_work one, many;
} base_unit;

typedef struct {
  secret_work one;
} ladder_unit;

typedef struct {
  secret_work many;
  size_t (*takes)(size_t count); /* how many of them; the rest are quicker one by one */
} ladders_unit;

/* From here on, 1 means a valid signature or key, and 0 any other. */

typedef struct {
  unsigned (*verify)(const signed_message *sm);
  unsigned (*to_x25519)(unsigned char u[32], const unsigned char key[32]);
} verify_unit;

typedef struct {
  size_t table_bytes;
  unsigned (*prepare)(void *table, const unsigned char key[32], const verify_rule *rule);
  unsigned (*verify)(const void *table, const signed_message *sm);
} verifiers_unit;

enum { NO_MEMORY = 1 };

typedef struct {
  /* As pace25519_verify_batch, or else NO_MEMORY. */
  int (*verify)(uint8_t valid[], const pace25519_entry entries[], size_t count,
                const verify_rule *rule);
} batches_unit;

MUST_USE static inline unsigned entry_read_vartime(signed_message *sm, const pace25519_entry *e,
                                                   const verify_rule *rule) {
  return signed_message_read_vartime(sm, e->signature, e->public_key, e->message, e->length, rule);
}

/* Tables and workspaces need more alignment than malloc gives, so they ask for this much more. */
enum { ALIGNMENT = 64 };

static inline void *align_up(void *p) { return (char *)p + (0 - (uintptr_t)p) % ALIGNMENT; }

#endif
