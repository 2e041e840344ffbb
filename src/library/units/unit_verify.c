/* Single verification, and the conversion of a public key, on one back end. */
#include "ge_order.h"
#include "units.h"
#include "verify.h"
#include "x25519_parts.h"

static unsigned verify(const signed_message *sm) {
  stack_probe(VERIFY_STACK_BYTES);
  return verify_vartime(sm);
}

/* A point and its negative have the same u. */
OWN_FRAME static unsigned convert_vartime(unsigned char u[32], const unsigned char key[32]) {
  ge_extended minus_a;
  if (!verify_read_key_vartime(&minus_a, key, &rule_default) ||
      !ge_have_order_l_vartime(&minus_a.xyz, 1)) {
    return 0;
  }
  x25519_encode_edwards(u, &minus_a.xyz);
  return 1;
}

static unsigned to_x25519(unsigned char u[32], const unsigned char key[32]) {
  stack_probe(VERIFY_STACK_BYTES);
  return convert_vartime(u, key);
}

const verify_unit CRYPTO_NAMESPACE(verify_unit) = {verify, to_x25519};
