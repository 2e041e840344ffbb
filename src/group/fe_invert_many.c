/* Montgomery's trick: one inversion of the product, and three multiplications for each. */
#include "many.h"

void fe_invert_many(fe a[], size_t count) {
  fe before[MANY], product = a[0], inverse;

  for (size_t i = 1; i < count; i++) {
    before[i] = product;
    fe_mul(&product, &product, &a[i]);
  }
  fe_invert(&product, &product);
  for (size_t i = count - 1; i > 0; i--) {
    fe_mul(&inverse, &product, &before[i]);
    fe_mul(&product, &product, &a[i]);
    a[i] = inverse;
  }
  a[0] = product;
}
