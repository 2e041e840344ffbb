/* many.h without vectors: one ladder after another. */
#include "ladder_clamped.h"
#include "many.h"

size_t ladder_many_takes(size_t count) { return count; }

void ladder_many(fe x[], fe z[], unsigned char n[][32], const fe u[], size_t count) {
  for (size_t i = 0; i < count; i++) {
    ladder_state s;
    ladder_clamped(&s, n[i], &u[i]);
    x[i] = s.x2, z[i] = s.z2;
  }
}
