#include "x25519.h"

#include <string.h>

#include "clamp.h"
#include "ladder.h"

int x25519(const secret_call *call) {
  unsigned char scalar[32];
  fe u, product;

  memcpy(scalar, call->key, 32);
  clamp(scalar);
  fe_from_bytes(&u, call->in);
  ladder(&product, scalar, &u);
  fe_to_bytes(call->out, &product);
  return 0;
}
