/* Multiplication by combs, as ge_combs.h describes them. */
#include "ge_comb_digits.h"

void ge_combs_sum(ge_extensible *r, const ge_comb_term *terms, int count, ge_comb_reader *read) {
  uint64_t block[2][COMBS];
  ge_half_niels point;
  unsigned steps = 0;

  for (int k = 0; k < count; k++) comb_recode(block[k], terms[k].scalar);
  for (unsigned shift = comb_spacing(0); shift--;) {
    if (steps) ge_extensible_double(r);
    for (unsigned comb = 0; comb < COMBS && shift < comb_spacing(comb); comb++) {
      for (int k = 0; k < count; k++) {
        read(&point, terms[k].combs->entry[comb], comb_teeth(block[k], comb, shift));
        if (steps++) ge_extensible_add(r, &point);
        else comb_start(r, &point);
      }
    }
  }
}
