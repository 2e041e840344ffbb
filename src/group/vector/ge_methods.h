/* The two methods of multi-scalar multiplication, between which ge_multi_mult.c chooses. */
#ifndef PACE25519_GE_METHODS_H
#define PACE25519_GE_METHODS_H

#include "ge_scratch.h"

#define ge_small_tables_vartime CRYPTO_NAMESPACE(ge_small_tables_vartime)
#define ge_pippenger_vartime CRYPTO_NAMESPACE(ge_pippenger_vartime)

/* Each is given the neutral element, and replaces it by the sum of scalar * point. */
void ge_small_tables_vartime(quad *total, const ge_term *terms, size_t count, ge_scratch *scratch);
void ge_pippenger_vartime(quad *total, const ge_term *terms, size_t count, ge_scratch *scratch);

#endif
