/* Single verification, the paper's section 5: compute what R should be, and compare encodings. */
#include "verify.h"

unsigned verify_vartime(const signed_message *sm) {
  ge_extended minus_a, expected_r;
  sc s, h;

  if (!verify_read_s(&s, sm) || !ge_decode_one_negated_vartime(&minus_a, sm->a)) return 0;
  verify_challenge(&h, sm);
  verify_expected_r_vartime(&expected_r, &s, &h, &minus_a);
  return verify_matches_encoding_vartime(&expected_r, sm->r, sm->exact);
}
