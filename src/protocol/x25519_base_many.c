#include "many.h"
#include "x25519_many.h"
#include "x25519_parts.h"

int x25519_base_many(const secret_call *call) {
  const size_t count = (size_t)call->length;
  const unsigned char *secrets = call->key;
  ge_projective p[MANY];
  fe x[MANY], z[MANY];
  sc scalars[MANY] = {{{0}}};

  for (size_t i = 0; i < count; i++) x25519_base_scalar(&scalars[i], secrets + 32 * i);
  ge_base_mult_many(p, scalars, count);
  for (size_t i = 0; i < count; i++) x25519_from_edwards(&x[i], &z[i], &p[i]);
  fe_invert_many(z, count);
  for (size_t i = 0; i < count; i++) {
    fe_mul(&x[i], &x[i], &z[i]);
    fe_to_bytes(call->out + 32 * i, &x[i]);
  }
  return 0;
}
