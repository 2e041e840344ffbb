/* Several digests at once, with one input in each lane of a vector. */
#include "backend.h"
#include "sha512.h"
#include "sha512_initial_state.h"

/* For Intel's CPUs clang would split each 512-bit vector in two, and run out of registers. */
#ifdef __clang__
#pragma clang attribute push(__attribute__((min_vector_width(64 * HASH_LANES))), \
                             apply_to = function)
#endif

typedef uint64_t sha512_word __attribute__((vector_size(8 * HASH_LANES)));
#include "sha512_rounds.h"

/* A block in every lane takes about as long as two by themselves. */
enum { FEWEST_LANES = 3 };

static const unsigned char *take_block(sha512_padded *input) {
  int i = 0;
  while (!input->size[i]) i++;
  input->size[i] -= SHA512_BLOCK;
  input->start[i] += SHA512_BLOCK;
  return input->start[i] - SHA512_BLOCK;
}

static void hash_group(unsigned char digests[][64], sha512_padded inputs[], size_t count) {
  sha512_word state[8], w[80];

  memset(w, 0, 16 * sizeof *w);
  for (size_t i = 0; i < 8; i++) state[i] = load64_be(sha512_initial_state + 8 * i) + w[0];
  for (;;) {
    sha512_word unfinished = {0}, after[8];
    size_t busy = 0;

    for (size_t j = 0; j < count; j++) busy += inputs[j].size[SHA512_PIECES - 1] != 0;
    if (busy < FEWEST_LANES) break;
    for (size_t j = 0; j < count; j++) {
      if (!inputs[j].size[SHA512_PIECES - 1]) continue;
      const unsigned char *block = take_block(&inputs[j]);
      for (size_t t = 0; t < 16; t++) w[t][j] = load64_be(block + 8 * t);
      unfinished[j] = UINT64_MAX;
    }
    memcpy(after, state, sizeof state);
    sha512_rounds(after, w);
    for (int i = 0; i < 8; i++) state[i] ^= unfinished & (state[i] ^ after[i]);
  }
  for (size_t j = 0; j < count; j++) {
    for (size_t i = 0; i < 8; i++) store64_be(digests[j] + 8 * i, state[i][j]);
    sha512_compress(digests[j], &inputs[j]);
  }
}

void sha512_several(unsigned char digests[][64], sha512_padded inputs[], size_t count) {
  for (size_t i = 0; i < count; i += HASH_LANES)
    hash_group(digests + i, inputs + i, count - i < HASH_LANES ? count - i : HASH_LANES);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
