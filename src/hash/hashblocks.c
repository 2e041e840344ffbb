/* SUPERCOP's interface to SHA-512's compression function: the state is eight big-endian words. */
#include "bytes.h"
#include "cpu_state.h"
#include "crypto_hashblocks.h"
#include "sha512_blocks.h"

int crypto_hashblocks(unsigned char *statebytes, const unsigned char *m, unsigned long long mlen) {
  uint64_t state[8];
  for (size_t i = 0; i < 8; i++) state[i] = load64_be(statebytes + 8 * i);
  if (mlen >= 128) sha512_blocks(state, m, (size_t)(mlen / 128));
  for (size_t i = 0; i < 8; i++) store64_be(statebytes + 8 * i, state[i]);
  cpu_leave_vectors(CPU_COMPILED_FOR);
  return (int)(mlen % 128);
}
