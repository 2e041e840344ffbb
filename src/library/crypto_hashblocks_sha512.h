/* Stands in for SUPERCOP's header. hashing.c hands the call to the chosen compression function. */
#ifndef PACE25519_CRYPTO_HASHBLOCKS_SHA512_H
#define PACE25519_CRYPTO_HASHBLOCKS_SHA512_H

#define crypto_hashblocks_sha512 pace25519_internal_hashblocks

typedef int hashblocks_function(unsigned char *state, const unsigned char *m,
                                unsigned long long mlen);
hashblocks_function crypto_hashblocks_sha512;

#endif
