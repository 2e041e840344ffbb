/* SUPERCOP's key generation and signing. A signed message is R, S, M; a secret key is the seed,
   then A. */
#include <string.h>

#include "crypto_sign.h"
#include "randombytes.h"
#include "secret.h"
#include "secret_guard.h"
#include "sign.h"

static int generate(const secret_call *call) {
  unsigned char *pk = call->out, *sk = call->key_out;
  expanded_key key;

  randombytes(sk, 32);
  eddsa_expand(&key, sk);
  sign_public_key(sk + 32, &key);
  memcpy(pk, sk + 32, 32);
  return 0;
}

static int sign(const secret_call *call) {
  const unsigned char *sk = call->key, *m = call->in;
  unsigned char *sm = call->out, prefix[64];
  signing_key key;

  /* sm may overlap sk, so that is read first. Only a wiped key has a public half of zeros. */
  eddsa_expand(&key.secret, sk);
  secret_snapshot(key.public_key, sk + 32, 32);
  const unsigned usable = 1 ^ secret_is_zero(key.public_key, 32);

  /* Where the copy would overwrite bytes that are still to be read, the message moves first. */
  if ((uintptr_t)(sm + 64) - (uintptr_t)m < call->length)
    m = memmove(sm + 64, m, (size_t)call->length);
  return sign_detached(sm, &key, usable, m, call->length, sm + 64, prefix, 0);
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
  const secret_work work = {generate, SECRET_STACK_BYTES, 0};
  return with_secrets(&work, &(secret_call){.out = pk, .key_out = sk}, cpu_traits_here());
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk) {
  const secret_work work = {sign, SECRET_STACK_BYTES, READER_ROOM};
  const secret_call call = {.out = sm, .key = sk, .in = m, .length = mlen};
  const int status = with_secrets(&work, &call, cpu_traits_here());
  *smlen = mlen + 64;
  return status;
}
