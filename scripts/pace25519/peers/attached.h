/* SUPERCOP's signed messages, for a library that has detached signatures. The glue defines the
   three functions that are only declared here. Each returns 1 on success. */
#include <string.h>

#include "crypto_sign.h"
#include "deliver.h"
#include "randombytes.h"

static int derive(unsigned char *pk, const unsigned char *seed);
static int sign(unsigned char *signature, const unsigned char *m, size_t length,
                const unsigned char *sk);
static int verify(const unsigned char *signature, const unsigned char *m, size_t length,
                  const unsigned char *pk);

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
  randombytes(sk, 32);
  const int done = derive(sk + 32, sk);
  memcpy(pk, sk + 32, 32);
  return done - 1;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk) {
  memmove(sm + 64, m, mlen);
  *smlen = mlen + 64;
  return sign(sm, sm + 64, mlen, sk) - 1;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
  return deliver(smlen >= 64 && verify(sm, sm + 64, smlen - 64, pk), m, mlen, sm, smlen);
}
