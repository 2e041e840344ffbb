/* Verification under a key that is used many times: an extension to SUPERCOP's interface. */
#ifndef PACE25519_OPEN_PREPARED_H
#define PACE25519_OPEN_PREPARED_H

#include "config.h" /* PREPARED_KEY_BYTES */
#include "must_use.h"

#define prepare_key CRYPTO_NAMESPACE(prepare_key)
#define open_prepared CRYPTO_NAMESPACE(open_prepared)

#ifdef __cplusplus
extern "C" {
#endif

/* Fills PREPARED_KEY_BYTES of the caller's memory, aligned to 64 bytes. Returns 0, or -1 if pk is
   not a key that verification accepts; open_prepared then refuses everything. The table may be
   copied, but its layout belongs to this build: do not store it. */
int prepare_key(void *table, const unsigned char *pk);

/* Exactly crypto_sign_open under the key that the table was prepared from. */
MUST_USE int open_prepared(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                           unsigned long long smlen, const void *table);

#ifdef __cplusplus
}
#endif

#endif
