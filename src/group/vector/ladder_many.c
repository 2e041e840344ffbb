/* One Montgomery ladder in each lane, with the steps of ladder_run (ladder.h). */
#include <string.h>

#include "bytes.h"
#include "fe_lanes.h"
#include "many.h"

size_t ladder_many_takes(size_t count) {
  return count % LANES < FEWEST_LADDERS ? count - count % LANES : count;
}

static void set_all(fe_lanes *r, const fe *a) {
  fe elements[LANES];
  for (int j = 0; j < LANES; j++) elements[j] = *a;
  fe_lanes_from_elements(r, elements);
}

/* For up to LANES of them. The first fills the other lanes. */
static void run(fe x[], fe z[], unsigned char n[][32], const fe u[], size_t count) {
  ladder_in_lanes s;
  lanes words[4], previous = {0};
  fe elements[LANES];

  for (size_t j = 0; j < LANES; j++) {
    const size_t own = j < count ? j : 0;
    elements[j] = u[own];
    for (size_t k = 0; k < 4; k++) words[k][j] = load64_le(n[own] + 8 * k);
  }
  fe_lanes_from_elements(&s.x1, elements);
  set_all(&s.x2, &fe_one), set_all(&s.z2, &fe_zero);
  s.x3 = s.x1, s.z3 = s.x2;

  for (int i = 254; i >= 0; i--) {
    const lanes bit = words[i / 64] >> i % 64 & 1, swap = -(bit ^ previous);
    ladder_lanes_step(&s, &swap);
    previous = bit;
  }

  fe_lanes_to_elements(elements, &s.x2);
  memcpy(x, elements, count * sizeof *x);
  fe_lanes_to_elements(elements, &s.z2);
  memcpy(z, elements, count * sizeof *z);
}

void ladder_many(fe x[], fe z[], unsigned char n[][32], const fe u[], size_t count) {
  for (size_t i = 0; i < count; i += LANES)
    run(x + i, z + i, n + i, u + i, count - i < LANES ? count - i : LANES);
}
