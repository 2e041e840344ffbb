/* The constants of the AVX2 back end. */
#ifndef PACE25519_BACKEND_H
#define PACE25519_BACKEND_H

#include "stack.h"

/* The most points in one call of ge_decode_negated_vartime.
   Twice the five square roots that fe_pow.c takes at once. */
#define GE_DECODE_GROUP 10

/* The inputs that sha512_lanes.c takes at once. */
#define HASH_LANES 4

/* More stack than the deepest work on secrets takes. That much is wiped. */
#define SECRET_STACK_BYTES STACK_BYTES(5632, 12288)
/* The same for many at once. */
#define MANY_STACK_BYTES STACK_BYTES(16384, 24576)

/* The same for verification, beside a batch's workspace. That much is probed. */
#define VERIFY_STACK_BYTES 12288

#endif
