/* The ladder for a clamped scalar. Its top bit is set and its lowest three are clear, so those four
   steps need only a doubling. */
#ifndef PACE25519_LADDER_CLAMPED_H
#define PACE25519_LADDER_CLAMPED_H

#include "fe_select.h"
#include "ladder.h"

#define ladder_double CRYPTO_NAMESPACE(ladder_double)

/* P2 = 2 P2 */
void ladder_double(ladder_state *s);

/* P2 = nP, where P has the given u. */
static inline void ladder_clamped(ladder_state *s, const unsigned char n[32], const fe *u) {
  *s = (ladder_state){*u, *u, fe_one, *u, fe_one};
  ladder_double(s);
  const unsigned in_p3 = ladder_read(s, n, 253, 3, 1);
  fe_move_if(&s->x2, &s->x3, in_p3), fe_move_if(&s->z2, &s->z3, in_p3);
  for (int i = 0; i < 3; i++) ladder_double(s);
}

#endif
