/* The constants of the back ends in assembly that work on one element at a time. */
#ifndef PACE25519_BACKEND_H
#define PACE25519_BACKEND_H

#include "stack.h"

/* The most points in one call of ge_decode_negated_vartime.
   A and R of one signature. fe_pow_pairs.c takes their roots side by side. */
#define GE_DECODE_GROUP 2

/* More stack than the deepest work on secrets takes. That much is wiped. */
#define SECRET_STACK_BYTES STACK_BYTES(5120, 8192)
/* The same for many at once. */
#define MANY_STACK_BYTES STACK_BYTES(12288, 16384)

/* The same for verification, beside a batch's workspace. That much is probed. */
#define VERIFY_STACK_BYTES 12288

#endif
