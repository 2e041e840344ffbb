/* The public functions of X25519. */
#include "dispatch.h"

static void make_public(uint8_t public_key[32], const uint8_t secret[32]) {
  guarded(&UNIT_FOR_ONE(base, NULL)->one, (secret_call){.out = public_key, .key = secret});
}

static int agree(uint8_t shared[32], const uint8_t secret[32], const uint8_t public_key[32]) {
  return guarded(&UNIT_FOR_ONE(ladder, NULL)->one,
                 (secret_call){.out = shared, .key = secret, .in = public_key});
}

void pace25519_x25519_public(uint8_t public_key[32], const uint8_t secret[32]) {
  make_public(public_key, secret);
}

int pace25519_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t public_key[32]) {
  return agree(shared, secret, public_key);
}

static size_t next_group(size_t left) { return left < MOST_AT_ONCE ? left : MOST_AT_ONCE; }

void pace25519_x25519_public_many(uint8_t public_keys[][32], const uint8_t secrets[][32],
                                  size_t count) {
  for (size_t i = 0, size; i < count; i += size) {
    size = next_group(count - i);
    if (size == 1) make_public(public_keys[i], secrets[i]);
    else
      guarded(&UNIT(base)->many,
              (secret_call){.out = public_keys[i], .key = secrets + i, .length = size});
  }
}

int pace25519_x25519_many(uint8_t shared[][32], const uint8_t secrets[][32],
                          const uint8_t public_keys[][32], size_t count) {
  const ladders_unit *unit = UNIT(ladders);
  int status = 0;

  for (size_t i = 0, size; i < count; i += size) {
    size = unit->takes(next_group(count - i));
    if (size > 1) {
      const secret_call call = {
          .out = shared[i], .key = secrets + i, .in = public_keys[i], .length = size};
      status |= guarded(&unit->many, call);
    } else {
      size = 1;
      status |= agree(shared[i], secrets[i], public_keys[i]);
    }
  }
  return status;
}
