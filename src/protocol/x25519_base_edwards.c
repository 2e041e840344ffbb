/* X25519's public key, from Ed25519's table: B corresponds to u = 9, and u = (1 + y) / (1 - y). */
#include <string.h>

#include "clamp.h"
#include "ge.h"
#include "x25519.h"

int x25519_base(const secret_call *call) {
  unsigned char wide[64] = {0};
  ge_projective p;
  fe u, denominator;
  sc scalar;

  memcpy(wide, call->key, 32);
  clamp(wide);
  sc_from_wide_bytes(&scalar, wide);
  ge_base_mult(&p, &scalar);
  fe_add(&u, &p.z, &p.y);
  fe_sub(&denominator, &p.z, &p.y);
  fe_invert(&denominator, &denominator);
  fe_mul(&u, &u, &denominator);
  fe_to_bytes(call->out, &u);
  return 0;
}
