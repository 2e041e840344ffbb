/* Single verification for an equation that needs R as a point. */
#include "verify.h"

unsigned verify_vartime(const signed_message *sm) {
  const unsigned char *const encodings[2] = {sm->a, sm->r};
  ge_extended minus_ar[2];
  sc s, h;

  if (!verify_read_s(&s, sm) || ge_decode_negated_vartime(minus_ar, encodings, 2) != 3) return 0;
  verify_challenge(&h, sm);
  return verify_equation_vartime(&s, &h, minus_ar, sm->exact);
}
