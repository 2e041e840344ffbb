/* The public functions that handle secrets. All of them pass through the guard. */
#include "dispatch.h"
#include "secret.h"

/* For the two that only call the C library. */
enum { SMALL_STACK_BYTES = 1024 };

static int guarded(const secret_work *work, secret_call call) {
  return with_secrets(work, &call, chosen_traits());
}

static int draw(const secret_call *call) {
  if (system_random(call->key_out, 32, 0)) return 0;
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

void pace25519_signer_from_seed(pace25519_signer *signer, uint8_t public_key[32],
                                const uint8_t seed[32]) {
  guarded(&chosen_backend()->signer_from_seed,
          (secret_call){.out = public_key, .key_out = signer, .key = seed});
}

int pace25519_sign(uint8_t signature[64], const pace25519_signer *signer, const uint8_t *message,
                   size_t length) {
  return guarded(&chosen_backend()->sign,
                 (secret_call){.out = signature, .key = signer, .in = message, .length = length});
}

void pace25519_x25519_public(uint8_t public_key[32], const uint8_t secret[32]) {
  guarded(&chosen_backend()->x25519_public, (secret_call){.out = public_key, .key = secret});
}

int pace25519_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t public_key[32]) {
  return guarded(&chosen_backend()->agree,
                 (secret_call){.out = shared, .key = secret, .in = public_key});
}
