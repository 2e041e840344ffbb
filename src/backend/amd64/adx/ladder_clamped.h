/* The ladder for a clamped scalar. Its top bit is set and its lowest three are clear, so those four
   steps need only a doubling. */
#ifndef PACE25519_LADDER_CLAMPED_H
#define PACE25519_LADDER_CLAMPED_H

#include "ladder.h"
#include "secret.h"

#define ladder_double CRYPTO_NAMESPACE(ladder_double)

/* P2 = 2 P2 */
void ladder_double(ladder_state *s);

/* P2 = nP, where P has the given u. */
static inline void ladder_clamped(ladder_state *s, const unsigned char n[32], const fe *u) {
  *s = (ladder_state){*u, *u, fe_one, *u, fe_one};
  ladder_double(s);
  const uint64_t in_p3 = secret_mask(ladder_read(s, n, 253, 3, 1));
  for (int i = 0; i < FE_LIMBS; i++) {
    s->x2.limb[i] ^= in_p3 & (s->x2.limb[i] ^ s->x3.limb[i]);
    s->z2.limb[i] ^= in_p3 & (s->z2.limb[i] ^ s->z3.limb[i]);
  }
  for (int i = 0; i < 3; i++) ladder_double(s);
}

#endif
