/* From Ed25519's keys to X25519's. */
#include "clamp.h"
#include "sha512.h"
#include "verdicts.h"

static int derive(const secret_call *call) {
  unsigned char digest[64];
  sha512(digest, call->key, 32);
  clamp(digest);
  memcpy(call->out, digest, 32);
  return 0;
}

void pace25519_x25519_secret_from_seed(uint8_t secret[32], const uint8_t seed[32]) {
  guarded(&(secret_work){derive, HASH_STACK_BYTES, 0}, (secret_call){.out = secret, .key = seed});
}

int pace25519_x25519_public_from_ed25519(uint8_t x25519_key[32], const uint8_t public_key[32]) {
  const unsigned valid = UNIT(verify)->to_x25519(x25519_key, public_key);
  if (!valid) memset(x25519_key, 0, 32);
  return finish(valid);
}
