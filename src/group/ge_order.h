/* Whether points have the prime order L, in far less time than a multiplication by L. */
#ifndef PACE25519_GE_ORDER_H
#define PACE25519_GE_ORDER_H

#include "ge.h"

#define ge_have_order_l_vartime CRYPTO_NAMESPACE(ge_have_order_l_vartime)

/* For up to GE_DECODE_GROUP points. Bit i of the result is set if p[i] has order L. */
unsigned ge_have_order_l_vartime(const ge_projective *p, int count);

#endif
