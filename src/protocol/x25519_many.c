#include "x25519_many.h"

#include <string.h>

#include "clamp.h"
#include "many.h"
#include "secret.h"

int x25519_many(const secret_call *call) {
  const size_t count = (size_t)call->length;
  unsigned char n[MANY][32], result[32];
  fe u[MANY] = {{{0}}}, x[MANY], z[MANY];
  unsigned infinite[MANY], any_zero = 0;

  memcpy(n, call->key, 32 * count);
  for (size_t i = 0; i < count; i++) clamp(n[i]), fe_from_bytes(&u[i], call->in + 32 * i);
  ladder_many(x, z, n, u, count);

  /* One z of 0 would make the product 0, and spoil every inverse. So it becomes 1. */
  for (size_t i = 0; i < count; i++) {
    infinite[i] = fe_equal(&z[i], &fe_zero);
    const uint64_t one_if_infinite = infinite[i];
    fe_add(&z[i], &z[i], &(fe)FE(one_if_infinite, 0, 0, 0));
  }
  fe_invert_many(z, count);
  for (size_t i = 0; i < count; i++) {
    fe_mul(&x[i], &x[i], &z[i]);
    fe_to_bytes(result, &x[i]);
    any_zero |= infinite[i] | secret_is_zero(result, 32);
    secret_copy_or_zero(call->out + 32 * i, result, 32, infinite[i] ^ 1);
  }
  return -(int)any_zero;
}
