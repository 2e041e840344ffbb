/* Up to MANY calls of x25519.h at once, with one inversion for all. `key` and `in` are arrays of
   `length` elements, and `out` may be either. They run inside with_secrets. */
#ifndef PACE25519_X25519_MANY_H
#define PACE25519_X25519_MANY_H

#include "secret_guard.h"

#define x25519_many CRYPTO_NAMESPACE(x25519_many)
#define x25519_base_many CRYPTO_NAMESPACE(x25519_base_many)

/* Returns -1 if any result is all zeros, and else 0. */
int x25519_many(const secret_call *call);
/* Returns 0. */
int x25519_base_many(const secret_call *call);

#endif
