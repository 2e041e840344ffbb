/* X25519's public key, by the same ladder as any other point. */
#include "x25519.h"

int x25519_base(const secret_call *call) {
  static const unsigned char base[32] = {9};
  return x25519(&(secret_call){.out = call->out, .key = call->key, .in = base});
}
