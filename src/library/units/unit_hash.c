#include "crypto_hashblocks.h"
#include "units.h"

const hash_unit CRYPTO_NAMESPACE(hash_unit) = {crypto_hashblocks};
