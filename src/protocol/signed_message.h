/* What is to be verified, wherever its parts lie. */
#ifndef PACE25519_SIGNED_MESSAGE_H
#define PACE25519_SIGNED_MESSAGE_H

#include <stddef.h>

#include "verify_rule.h"

typedef struct {
  const unsigned char *signature, *key, *message; /* as they came, for the hash */
  unsigned long long length;
  unsigned char a[32], r[32];  /* as the rule read them, for the decoder */
  unsigned exact;              /* as in the rule */
  const unsigned char *digest; /* if not null, the challenge's hash, in place of the message */
} signed_message;

/* Fills sm, and returns 0 if the rule refuses A or R as they are written. */
MUST_USE static inline unsigned signed_message_read_vartime(
    signed_message *sm, const unsigned char signature[64], const unsigned char key[32],
    const unsigned char *message, unsigned long long length, const verify_rule *rule) {
  sm->signature = signature, sm->key = key, sm->message = message, sm->length = length;
  sm->exact = rule_is_exact(rule), sm->digest = NULL;
  return rule_read_point_vartime(sm->a, key, rule, 1) &
         rule_read_point_vartime(sm->r, signature, rule, 0);
}

#endif
