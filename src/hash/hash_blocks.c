/* crypto_hash on whichever crypto_hashblocks is fastest on this machine. It wipes its copies of the
   message, but has no secret guard, which would slow a short message by a quarter. */
#include "cpu_state.h"
#include "crypto_hash.h"
#include "secret.h"
#include "sha512.h"

int crypto_hash(unsigned char *h, const unsigned char *m, unsigned long long mlen) {
  sha512_state state;

  sha512_begin(&state);
  sha512_end(h, &state, NULL, 0, m, mlen);
  secret_wipe(&state, sizeof state);
  cpu_leave_vectors(CPU_COMPILED_FOR);
  return 0;
}
