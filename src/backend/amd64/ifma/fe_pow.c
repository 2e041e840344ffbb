/* The core of a square root, up to sixteen elements at a time. Bounds: fe.h and fe51.h. */
#include <string.h>

#include "fe_chain.h"
#include "quad.h"

/* Each step waits for the last, and 256 bits take the least time. */
static void up_to_four(fe *a, int count) {
  const size_t size = sizeof *a * (size_t)count;
  fe elements[4] = {{{0}}};
  quad power[CHAIN_POWERS], squared;

  memcpy(elements, a, size);
  quad_from_elements(&power[A1], elements);
  for (int i = A2; i < CHAIN_POWERS; i++) {
    squared = power[chain[i].base];
    if (chain[i].squarings) quad_square_times(&squared, chain[i].squarings);
    quad_mul(&power[i], &squared, &power[chain[i].factor]);
  }
  for (int k = 0; k < count; k++) FE_FROM_LANE(&a[k], &power[P58], k);
}

static void up_to_sixteen(fe *a, int count) {
  const int vectors = (count + 7) / 8;
  void (*const square_times)(fe8 *, unsigned) = count > 8 ? fe8_square_two_times : fe8_square_times;
  fe8 power[CHAIN_POWERS][2], squared[2];

  memset(power[A1], 0, sizeof power[A1]);
  for (int k = 0; k < count; k++) fe8_set_lane(&power[A1][k / 8], k % 8, &a[k]);
  for (int i = A2; i < CHAIN_POWERS; i++) {
    for (int v = 0; v < vectors; v++) squared[v] = power[chain[i].base][v];
    if (chain[i].squarings) square_times(squared, chain[i].squarings);
    for (int v = 0; v < vectors; v++)
      fe8_mul(&power[i][v], &squared[v], &power[chain[i].factor][v]);
  }
  for (int k = 0; k < count; k++) FE_FROM_LANE(&a[k], &power[P58][k / 8], k % 8);
}

void fe_pow_p58(fe *a, int count) {
  for (; count > 4; count -= 16, a += 16) up_to_sixteen(a, count < 16 ? count : 16);
  if (count > 0) up_to_four(a, count);
}
