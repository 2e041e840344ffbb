/* SUPERCOP's X25519. */
#include "backend.h"
#include "crypto_scalarmult.h"
#include "x25519.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  const secret_work work = {x25519, SECRET_STACK_BYTES, 0};
  return with_secrets(&work, &(secret_call){.out = q, .key = n, .in = p}, cpu_traits_here());
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
  const secret_work work = {x25519_base, SECRET_STACK_BYTES, 0};
  return with_secrets(&work, &(secret_call){.out = q, .key = n}, cpu_traits_here());
}
