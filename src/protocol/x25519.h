/* X25519, as in RFC 7748, for SUPERCOP's functions and the library's alike. Both leave secrets
   behind, so they run inside with_secrets. The output may overlap an input. */
#ifndef PACE25519_X25519_H
#define PACE25519_X25519_H

#include "secret_guard.h"

#define x25519 CRYPTO_NAMESPACE(x25519)
#define x25519_base CRYPTO_NAMESPACE(x25519_base)

/* out = key times the point `in`. Returns 0. */
int x25519(const secret_call *call);
/* out = key times the base point. Returns 0. Each directory links one of the x25519_base_*.c. */
int x25519_base(const secret_call *call);

#endif
