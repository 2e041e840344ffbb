/* The library's functions in the harness's shape, for the programs that check constant time, wiping
   and the stack's guard. Each fails if the environment names a back end that is not running. */
#include <string.h>

#include "fail.h"
#include "operation.h"
#include "pace25519.h"
#include "streams.h"

enum { MOST_ENTRIES = 300 };
static uint8_t public_key[32], signature[64];
static pace25519_signer signer;
static pace25519_entry entries[MOST_ENTRIES];

static void draw_inputs(arguments *a) {
  const char *wanted = getenv("PACE25519_BACKEND");
  if (wanted && strcmp(wanted, pace25519_backend()) != 0) fail("another back end is running");
  draw(a->key, 32), draw(a->in, 32), draw(a->in, a->in_length);
}

/* The key buffer holds the signer. */
static void prepare_signer(arguments *a) {
  draw_inputs(a);
  pace25519_signer_from_seed(&signer, public_key, a->key);
  memcpy(a->key, &signer, sizeof signer);
}

static int derive(arguments *a) { return pace25519_signer_from_seed(&signer, a->out, a->key), 0; }

static int derive_and_wipe(arguments *a) { return derive(a), pace25519_signer_wipe(&signer), 0; }

/* The caller's own copying leaves the secret in registers, for lazy binding to save. */
static int copy_and_wipe(arguments *a) {
  memcpy(&signer, a->key, sizeof signer);
  pace25519_wipe(&signer, sizeof signer);
  return 0;
}

static int random_secret(arguments *a) { return pace25519_random_secret(a->out); }

static int sign(arguments *a) {
  return pace25519_sign(a->out, (const void *)a->key, a->in, a->in_length);
}

static int base(arguments *a) { return pace25519_x25519_public(a->out, a->key), 0; }

static int mult(arguments *a) { return pace25519_x25519(a->out, a->key, a->in); }

static void prepare_entries(arguments *a) {
  prepare_signer(a), sign(a);
  memcpy(signature, a->out, 64);
  for (size_t i = 0; i < MOST_ENTRIES; i++)
    entries[i] = (pace25519_entry){signature, public_key, a->in, a->in_length};
}

static int batch(arguments *a) {
  return pace25519_verify_batch(NULL, entries, a->items, PACE25519_ZIP215);
}

static int single(arguments *a) {
  return pace25519_verify(signature, public_key, a->in, a->in_length, PACE25519_RFC8032);
}

static int prepared(arguments *a) {
  pace25519_verifier *verifier = pace25519_verifier_new(public_key, PACE25519_ZIP215);
  const int status = pace25519_verifier_verify(verifier, signature, a->in, a->in_length);
  pace25519_verifier_free(verifier);
  return status;
}

const function functions[] = {{"derive", draw_inputs, derive},
                              {"derive_and_wipe", draw_inputs, derive_and_wipe},
                              {"copy_and_wipe", prepare_signer, copy_and_wipe},
                              {"random", draw_inputs, random_secret},
                              {"single", prepare_entries, single},
                              {"sign", prepare_signer, sign},
                              {"base", draw_inputs, base},
                              {"mult", draw_inputs, mult},
                              {"batch", prepare_entries, batch},
                              {"prepared", prepare_entries, prepared},
                              {0}};
