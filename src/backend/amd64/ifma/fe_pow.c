/* The core of a square root, up to sixteen elements at a time. Bounds: fe.h and fe51.h. */
#include <string.h>

#include "fe51.h"
#include "fe_chain.h"

void fe_pow_p58(fe *a, int count) {
  for (; count > 0; count -= 16, a += 16) {
    const int used = count < 16 ? count : 16, vectors = (used + 7) / 8;
    void (*const square_times)(fe8 *, unsigned) = used > 8   ? fe8_square_two_times
                                                  : used > 4 ? fe8_square_times
                                                             : fe8_square_half_times;
    void (*const mul)(fe8 *, const fe8 *, const fe8 *) = used > 4 ? fe8_mul : fe8_mul_half;
    fe8 power[CHAIN_POWERS][2], squared[2];

    memset(power[A1], 0, sizeof power[A1]);
    for (int k = 0; k < used; k++) fe8_set_lane(&power[A1][k / 8], k % 8, &a[k]);
    for (int i = A2; i < CHAIN_POWERS; i++) {
      for (int v = 0; v < vectors; v++) squared[v] = power[chain[i].base][v];
      if (chain[i].squarings) square_times(squared, chain[i].squarings);
      for (int v = 0; v < vectors; v++) mul(&power[i][v], &squared[v], &power[chain[i].factor][v]);
    }
    for (int k = 0; k < used; k++) FE_FROM_LANE(&a[k], &power[P58][k / 8], k % 8);
  }
}
