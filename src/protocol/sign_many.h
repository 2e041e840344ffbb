/* Several plain signatures at once. It runs inside with_secrets. */
#ifndef PACE25519_SIGN_MANY_H
#define PACE25519_SIGN_MANY_H

#include "many.h"
#include "sign.h"

#define sign_many CRYPTO_NAMESPACE(sign_many)

enum { SIGN_MANY_PREFIX = 64 };

typedef struct {
  signing_key key;
  unsigned usable;
  unsigned char *signature;
  unsigned char
      *copy; /* the only reading of the message, with SIGN_MANY_PREFIX spare bytes before */
  size_t length;
} signing_task;

/* sign_detached for 1 to MANY tasks. Returns -1 if any is not usable, and else 0. */
MUST_USE int sign_many(const signing_task tasks[], size_t count);

#endif
