/* SHA-512 of one input. */
#include "sha512.h"

#include "crypto_hashblocks_sha512.h"
#include "sha512_initial_state.h"

void sha512_compress(unsigned char state[64], const sha512_padded *input) {
  for (int i = 0; i < SHA512_PIECES; i++) {
    if (input->size[i]) crypto_hashblocks_sha512(state, input->start[i], input->size[i]);
  }
}

void sha512_begin(sha512_state *state) {
  memcpy(state->words, sha512_initial_state, 64);
  state->length = 0;
}

void sha512_add_blocks(sha512_state *state, const unsigned char *m, size_t size) {
  crypto_hashblocks_sha512(state->words, m, size);
  state->length += size;
}

size_t sha512_add_prefix(sha512_state *state, const unsigned char **prefix, size_t size) {
  const size_t whole = size - size % SHA512_BLOCK;
  if (whole) sha512_add_blocks(state, *prefix, whole), *prefix += whole;
  return size - whole;
}

void sha512_end(unsigned char digest[64], sha512_state *state, const unsigned char *prefix,
                size_t prefix_size, const unsigned char *m, unsigned long long mlen) {
  prefix_size = sha512_add_prefix(state, &prefix, prefix_size);
  sha512_pad(&state->last, state->length, prefix, prefix_size, m, mlen);
  sha512_compress(state->words, &state->last);
  memcpy(digest, state->words, 64);
}

void sha512_prefixed(unsigned char digest[64], const unsigned char *prefix, size_t prefix_size,
                     const unsigned char *m, unsigned long long mlen) {
  sha512_state state;
  sha512_begin(&state);
  sha512_end(digest, &state, prefix, prefix_size, m, mlen);
}
