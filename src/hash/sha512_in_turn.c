/* Several digests, for a directory with no vectors. */
#include "sha512.h"
#include "sha512_initial_state.h"

void sha512_several(unsigned char digests[][64], sha512_padded inputs[], size_t count) {
  for (size_t i = 0; i < count; i++) {
    memcpy(digests[i], sha512_initial_state, 64);
    sha512_compress(digests[i], &inputs[i]);
  }
}
