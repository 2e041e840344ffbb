/* One shared secret on one back end. */
#include "backend.h"
#include "secret.h"
#include "units.h"
#include "x25519.h"

static int agree(const secret_call *call) {
  x25519(call);
  return -(int)secret_is_zero(call->out, 32);
}

const ladder_unit CRYPTO_NAMESPACE(ladder_unit) = {{agree, SECRET_STACK_BYTES, 0}};
