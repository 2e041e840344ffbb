/* The core of a square root, for one element or two. Bounds: fe.h. */
#ifndef PACE25519_FE_POW_PAIR_H
#define PACE25519_FE_POW_PAIR_H

#include "fe.h"
#include "fe_chain.h"

#define fe_square_two_times CRYPTO_NAMESPACE(fe_square_two_times)

/* Raises r[0] and r[1] to the power 2^n, for a public n >= 1. Each works while the other waits. */
void fe_square_two_times(fe r[2], unsigned n);

/* fe_pow_p58 for a[0], and if `both` for a[1] too. */
static inline void fe_pow_p58_pair(fe *a, int both) {
  fe power[CHAIN_POWERS][2], t[2];

  for (int k = 0; k <= both; k++) power[A1][k] = a[k];
  for (int i = A2; i < CHAIN_POWERS; i++) {
    for (int k = 0; k <= both; k++) t[k] = power[chain[i].base][k];
    if (chain[i].squarings && both) fe_square_two_times(t, chain[i].squarings);
    else if (chain[i].squarings) fe_square_times(t, t, chain[i].squarings);
    for (int k = 0; k <= both; k++) fe_mul(&power[i][k], &t[k], &power[chain[i].factor][k]);
  }
  for (int k = 0; k <= both; k++) a[k] = power[P58][k];
}

#endif
