/* The library's functions in the harness's shape, for the programs that check constant time, wiping
   and the stack's guard. Each fails if the environment names a back end that is not running. */
#define _GNU_SOURCE
#include <string.h>
#include <time.h>

#include "fail.h"
#include "operation.h"
#include "pace25519.h"
#include "streams.h"

/* SEVERAL fills all lanes and leaves one over. */
enum { MOST_ENTRIES = 300, SEVERAL = 9 };
static uint8_t public_key[32], signature[64];
static pace25519_signer signer;
static pace25519_entry entries[MOST_ENTRIES];

static int pausing;

/* The library judges its pace by this. So here every call is a lone one, or else none is. */
int clock_gettime(clockid_t clock, struct timespec *now) {
  static time_t seconds;
  *now = (struct timespec){seconds += pausing, 0};
  return (void)clock, 0;
}

/* Before main, so that a check's first call is already one in a row. */
__attribute__((constructor)) static void set_pace(void) {
  pausing = getenv("PAUSE_BEFORE_EACH_CALL") != NULL;
  for (int i = 0; i < 4; i++) pace25519_x25519_public(public_key, signature);
}

static void draw_inputs(arguments *a) {
  const char *wanted = getenv("PACE25519_BACKEND");
  if (wanted && strcmp(wanted, pace25519_backend()) != 0) fail("another back end is running");
  draw(a->key, (size_t)32 * SEVERAL), draw(a->in, (size_t)32 * SEVERAL), draw(a->in, a->in_length);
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

static int sign_ctx(arguments *a) {
  static const uint8_t context[200];
  return pace25519_sign_ctx(a->out, (const void *)a->key, a->in, a->in_length, context,
                            sizeof context);
}

static int prehash_and_sign(arguments *a) {
  static pace25519_stream stream;
  pace25519_prehash_begin(&stream);
  pace25519_stream_update(&stream, a->in, a->in_length / 2);
  pace25519_stream_update(&stream, a->in, a->in_length);
  pace25519_prehash_end(a->out, &stream);
  return pace25519_sign_ph(a->out, (const void *)a->key, a->out, NULL, 0);
}

static int sign_many(arguments *a) {
  static pace25519_request requests[SEVERAL];
  for (size_t i = 0; i < SEVERAL; i++)
    requests[i] = (pace25519_request){(const void *)a->key, a->in, a->in_length >> i % 3};
  return pace25519_sign_many((void *)a->out, requests, SEVERAL);
}

static int convert(arguments *a) { return pace25519_x25519_secret_from_seed(a->out, a->key), 0; }

static int base_many(arguments *a) {
  return pace25519_x25519_public_many((void *)a->out, (const void *)a->key, SEVERAL), 0;
}

/* Four fill the lanes of AVX2, and are enough for those of AVX-512 to be used. */
static int mult_many(arguments *a) {
  return pace25519_x25519_many((void *)a->out, (const void *)a->key, (const void *)a->in, 4);
}

static void prepare_entries(arguments *a) {
  prepare_signer(a), sign(a);
  memcpy(signature, a->out, 64);
  for (size_t i = 0; i < MOST_ENTRIES; i++)
    entries[i] = (pace25519_entry){signature, public_key, a->in, a->in_length};
}

static int batch(arguments *a) {
  return pace25519_verify_batch(NULL, entries, a->items, PACE25519_ZIP215);
}

static int exact_batch(arguments *a) {
  return pace25519_verify_batch(NULL, entries, a->items, PACE25519_OPENSSL);
}

static int convert_public(arguments *a) {
  return pace25519_x25519_public_from_ed25519(a->out, public_key);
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
                              {"sign_ctx", prepare_signer, sign_ctx},
                              {"prehash_and_sign", prepare_signer, prehash_and_sign},
                              {"sign_many", prepare_signer, sign_many},
                              {"convert", draw_inputs, convert},
                              {"convert_public", prepare_entries, convert_public},
                              {"base_many", draw_inputs, base_many},
                              {"mult_many", draw_inputs, mult_many},
                              {"exact_batch", prepare_entries, exact_batch},
                              {"batch", prepare_entries, batch},
                              {"prepared", prepare_entries, prepared},
                              {0}};
