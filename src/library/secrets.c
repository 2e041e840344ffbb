/* Making and wiping secrets. */
#include "dispatch.h"
#include "random.h"
#include "secret.h"

static int draw(const secret_call *call) {
  if (system_random(call->key_out, 32, RANDOM_WAITING)) return 0;
  secret_wipe(call->key_out, 32);
  return -1;
}

int pace25519_random_secret(uint8_t secret[32]) {
  return guarded(&(secret_work){draw, SMALL_STACK_BYTES, 0}, (secret_call){.key_out = secret});
}

static int wipe(const secret_call *call) {
  if (call->length) secret_wipe(call->key_out, (size_t)call->length);
  return 0;
}

/* The guard also removes what the caller's own copying left in registers, and what lazy binding
   saved of that on the way here. */
static void wipe_guarded(void *memory, size_t length) {
  guarded(&(secret_work){wipe, SMALL_STACK_BYTES, 0},
          (secret_call){.key_out = memory, .length = length});
}

void pace25519_wipe(void *memory, size_t length) { wipe_guarded(memory, length); }

void pace25519_signer_wipe(pace25519_signer *signer) { wipe_guarded(signer, sizeof *signer); }
