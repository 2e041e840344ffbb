/* Many shared secrets on one back end. */
#include "many.h"
#include "units.h"
#include "x25519_many.h"

const ladders_unit CRYPTO_NAMESPACE(ladders_unit) = {{x25519_many, MANY_STACK_BYTES, 0},
                                                     ladder_many_takes};
