/* X25519's public key, from Ed25519's table. */
#include "x25519.h"
#include "x25519_parts.h"

int x25519_base(const secret_call *call) {
  ge_projective p;
  sc scalar;

  x25519_base_scalar(&scalar, call->key);
  ge_base_mult(&p, &scalar);
  x25519_encode_edwards(call->out, &p);
  return 0;
}
