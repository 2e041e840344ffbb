/* Multi-scalar multiplication, for batch verification. */
#ifndef PACE25519_GE_MULTI_MULT_H
#define PACE25519_GE_MULTI_MULT_H

#include <stddef.h>

#include "config.h"
#include "ge.h"
#include "ge_scratch.h"

#define ge_multi_mult_vartime CRYPTO_NAMESPACE(ge_multi_mult_vartime)

/* r = the sum of scalar * point over 1 to 2 BATCH_CHUNK + 1 terms, which it overwrites, with
   GE_SCRATCH_UNITS(count) of scratch. Every point has z = 1. Whatever the scalars are, the number
   of point operations is linear in their total length. */
void ge_multi_mult_vartime(ge_completed *r, ge_term *terms, size_t count, ge_scratch *scratch);

#endif
