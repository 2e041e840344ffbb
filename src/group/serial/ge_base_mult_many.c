/* many.h without vectors: one multiplication after another. */
#include "many.h"

void ge_base_mult_many(ge_projective r[], const sc a[], size_t count) {
  for (size_t i = 0; i < count; i++) ge_base_mult(&r[i], &a[i]);
}
