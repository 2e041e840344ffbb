/* The constants of the AVX-512 IFMA back end. */
#ifndef PACE25519_BACKEND_H
#define PACE25519_BACKEND_H

#include "stack.h"

/* The most points in one call of ge_decode_negated_vartime: the lanes of two vectors. */
#define GE_DECODE_GROUP 16

/* The inputs that sha512_lanes.c takes at once. */
#define HASH_LANES 8

/* More stack than the deepest work on secrets takes. That much is wiped. */
#define SECRET_STACK_BYTES STACK_BYTES(6656, 16384)
/* The same for many at once. */
#define MANY_STACK_BYTES STACK_BYTES(20480, 28672)

/* The same for verification, beside a batch's workspace. That much is probed. */
#define VERIFY_STACK_BYTES 20480

#endif
