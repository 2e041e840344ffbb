/* The core of a square root, two elements at a time. Bounds: fe.h. */
#include "fe_pow_pair.h"

void fe_pow_p58(fe *a, int count) {
  for (; count > 0; count -= 2, a += 2) fe_pow_p58_pair(a, count > 1);
}
