/* X25519's ladder, one step and one field element at a time. */
#include "ladder_clamped.h"

void ladder(fe *r, const unsigned char n[32], const fe *u) {
  ladder_state s;
  ladder_clamped(&s, n, u);
  fe_invert(&s.z2, &s.z2);
  fe_mul(r, &s.x2, &s.z2);
}
