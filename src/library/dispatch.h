/* What lies between the public functions and the code for each CPU. Every name that two of the
   library's files share starts with pace25519_internal, and the build makes those local. */
#ifndef PACE25519_DISPATCH_H
#define PACE25519_DISPATCH_H

#include <stddef.h>

#include "pace25519.h"
#include "secret_guard.h"
#include "signed_message.h"

#define chosen_backend pace25519_internal_chosen_backend
#define chosen_traits pace25519_internal_chosen_traits
#define system_random pace25519_internal_system_random

/* One back end's entry points. backend_functions.c defines this once for each. */
typedef struct {
  secret_work signer_from_seed, sign, x25519_public, agree; /* secrets.c gives their arguments */
  /* These return 1 for a valid signature or key, else 0. */
  unsigned (*verify)(const signed_message *sm);
  unsigned (*prepare)(void *table, const unsigned char key[32], const verify_rule *rule);
  unsigned (*verify_prepared)(const void *table, const signed_message *sm);
  size_t (*prepared_bytes)(void);
  /* As pace25519_verify_batch, or else NO_BATCH: it has no batches, or no memory for one. */
  int (*verify_batch)(uint8_t valid[], const pace25519_entry entries[], size_t count,
                      const verify_rule *rule);
} backend_functions;

enum { NO_BATCH = 1 };

const backend_functions *chosen_backend(void);
/* Those of the CPU, whichever back end runs on it. */
cpu_traits chosen_traits(void);

MUST_USE static inline unsigned entry_read_vartime(signed_message *sm, const pace25519_entry *e,
                                                   const verify_rule *rule) {
  return signed_message_read_vartime(sm, e->signature, e->public_key, e->message, e->length, rule);
}

/* Fills x and returns 1, or returns 0 with errno set. The flags are getrandom's. */
unsigned system_random(unsigned char *x, size_t size, unsigned flags);

/* Tables and workspaces need more alignment than malloc gives, so they ask for this much more. */
enum { ALIGNMENT = 64 };

static inline void *align_up(void *p) { return (char *)p + (0 - (uintptr_t)p) % ALIGNMENT; }

#endif
