/* Several independent multiplications by secret scalars. A back end with vectors gives each a lane.
   The count is public, and from 1 to MANY. */
#ifndef PACE25519_MANY_H
#define PACE25519_MANY_H

#include <stddef.h>

#include "ge_common.h"

#define ge_base_mult_many CRYPTO_NAMESPACE(ge_base_mult_many)
#define ladder_many CRYPTO_NAMESPACE(ladder_many)
#define ladder_many_takes CRYPTO_NAMESPACE(ladder_many_takes)
#define fe_invert_many CRYPTO_NAMESPACE(fe_invert_many)

/* Those that share an inversion. More would save little, and take more stack. */
enum { MANY = 16 };

/* r[i] = a[i] B */
void ge_base_mult_many(ge_projective r[], const sc a[], size_t count);

/* x[i] / z[i] = the u of n[i] times the point with u[i], where n[i] is clamped. z[i] is 0 for the
   point at infinity. */
void ladder_many(fe x[], fe z[], unsigned char n[][32], const fe u[], size_t count);
/* How many of that count it should be given. The rest would leave too many lanes idle. */
size_t ladder_many_takes(size_t count);

/* Inverts each of a[0] to a[count - 1], none of which may be 0. In and out: reduced. */
void fe_invert_many(fe a[], size_t count);

#endif
