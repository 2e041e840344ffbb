/* The one guard around every call with secrets: stack, registers and CPU modes. */
#ifndef PACE25519_SECRET_GUARD_H
#define PACE25519_SECRET_GUARD_H

#include <stddef.h>

#include "cpu_state.h"
#include "stack.h"

#define with_secrets CRYPTO_NAMESPACE(with_secrets)

/* The arguments of such a call. Each uses those that it needs. */
typedef struct {
  unsigned char *out;
  void *key_out;
  const void *key;
  const unsigned char *in;
  unsigned long long length; /* of `in` */
} secret_call;

typedef struct {
  int (*run)(const secret_call *call); /* it may leave secrets in registers and on the stack */
  size_t stack_bytes;                  /* more than it takes, beside its copy of the input */
  size_t most_copied;                  /* the limit of that copy, which grows with the input */
} secret_work;

/* Returns the work's status. Apart from that, no register and no byte of the dead stack depends on
   a secret afterwards, and the CPU's modes are the caller's. */
int with_secrets(const secret_work *work, const secret_call *call, cpu_traits cpu);

#endif
