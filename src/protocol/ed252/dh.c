/* Key agreement in the 252-bit system (Hamburg, section 4). */
#include <string.h>

#include "crypto_dh.h"
#include "ge.h"
#include "ladder_encoded.h"
#include "randombytes.h"
#include "secret.h"
#include "secret_guard.h"

/* Makes n a multiple of 4 below 2^252. */
static void read_scalar(unsigned char n[32], const unsigned char sk[32]) {
  memcpy(n, sk, 32);
  n[0] &= 252;
  n[31] &= 15;
}

static int generate(const secret_call *call) {
  unsigned char *pk = call->out, *sk = call->key_out, wide[64] = {0};
  ge_projective point;
  sc n;

  randombytes(sk, 32);
  read_scalar(wide, sk);
  sc_from_wide_bytes(&n, wide);
  ge_base_mult(&point, &n);
  ge_encode(pk, &point);
  return 0;
}

/* A pk that is not below p, or not on the curve, gives 32 zeros whatever n is. */
static int agree(const secret_call *call) {
  const unsigned char *pk = call->in, *sk = call->key;
  unsigned char n[32], encoded[32];
  fe tau, product;

  read_scalar(n, sk);
  const unsigned canonical = fe_from_canonical_bytes(&tau, pk);
  const unsigned on_curve = ladder_encoded(&product, n, &tau);
  fe_to_bytes(encoded, &product);
  secret_copy_or_zero(call->out, encoded, sizeof encoded, canonical & on_curve);
  return 0;
}

int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
  const secret_work work = {generate, SECRET_STACK_BYTES, 0};
  return with_secrets(&work, &(secret_call){.out = pk, .key_out = sk}, cpu_traits_here());
}

int crypto_dh(unsigned char *shared, const unsigned char *pk, const unsigned char *sk) {
  const secret_work work = {agree, SECRET_STACK_BYTES, 0};
  return with_secrets(&work, &(secret_call){.out = shared, .key = sk, .in = pk}, cpu_traits_here());
}
