/* The ladder for a clamped scalar, with a full step for every bit. */
#ifndef PACE25519_LADDER_CLAMPED_H
#define PACE25519_LADDER_CLAMPED_H

#include "ladder.h"

/* P2 = nP, where P has the given u. */
static inline void ladder_clamped(ladder_state *s, const unsigned char n[32], const fe *u) {
  ladder_run(s, n, 255, u);
}

#endif
