/* The core of a square root, five elements at a time: four in the lanes, and one on the scalar
   units, which would otherwise be idle. Bounds: fe.h and fe4.h. */
#include <string.h>

#include "fe4.h"
#include "fe_pow_pair.h"

void fe_pow_p58(fe *a, int count) {
  for (; count > 2; count -= 5, a += 5) {
    const size_t size = sizeof *a * (size_t)(count < 5 ? count : 5);
    fe elements[5] = {{{0}}}, fifth[CHAIN_POWERS], fifth_squared;
    fe4 power[CHAIN_POWERS], squared;
    fe4_wide t;

    memcpy(elements, a, size);
    fe4_from_elements(&t, elements);
    fe4_pack(&power[A1], &t);
    fifth[A1] = elements[4];
    for (int i = A2; i < CHAIN_POWERS; i++) {
      fe4_unpack(&t, &power[chain[i].base]);
      fifth_squared = fifth[chain[i].base];
      if (chain[i].squarings) fe5_square_times(&t, &fifth_squared, chain[i].squarings);
      fe4_pack(&squared, &t);
      fe4_mul(&power[i], &squared, &power[chain[i].factor]);
      fe_mul(&fifth[i], &fifth_squared, &fifth[chain[i].factor]);
    }
    fe4_unpack(&t, &power[P58]);
    fe4_to_elements(elements, &t);
    elements[4] = fifth[P58];
    memcpy(a, elements, size);
  }
  /* So few, as in a single verification, are quicker without the lanes. */
  if (count > 0) fe_pow_p58_pair(a, count > 1);
}
