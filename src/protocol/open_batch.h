/* Batch verification: an extension to SUPERCOP's interface. */
#ifndef PACE25519_OPEN_BATCH_H
#define PACE25519_OPEN_BATCH_H

#include "must_use.h"

#define open_batch CRYPTO_NAMESPACE(open_batch)

#ifdef __cplusplus
extern "C" {
#endif

/* Returns 0 if all n entries are valid, else -1. Entry i ends exactly as
   crypto_sign_open(m[i], &mlen[i], sm[i], smlen[i], pk[i]) would leave it. An entry's m may overlap
   its own inputs, but not another entry's. Calls randombytes, which must be unpredictable. */
MUST_USE int open_batch(unsigned char *const m[], unsigned long long mlen[],
                        const unsigned char *const sm[], const unsigned long long smlen[],
                        const unsigned char *const pk[], unsigned long long n);

#ifdef __cplusplus
}
#endif

#endif
