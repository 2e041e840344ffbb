/* X25519's public keys on one back end. */
#include "backend.h"
#include "units.h"
#include "x25519.h"
#include "x25519_many.h"

const base_unit CRYPTO_NAMESPACE(base_unit) = {{x25519_base, SECRET_STACK_BYTES, 0},
                                               {x25519_base_many, MANY_STACK_BYTES, 0}};
