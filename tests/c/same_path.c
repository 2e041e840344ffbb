/* Makes each call under several secrets, at the same addresses, between two getppid. The marks are
   for path_plugin.c. Link with --wrap=randombytes.

   Usage: same_path TURNS (FUNCTION LENGTH)... */
#define _GNU_SOURCE
#include <string.h>
#include <unistd.h>

#include "fail.h"
#include "operation.h"
#include "streams.h"

enum { ROOM = CHECKSUM_BYTES + SPARE_BYTES };

static unsigned char randomness[64];

/* The real one refills a buffer now and then, which would be another path. */
void __wrap_randombytes(unsigned char *x, unsigned long long size) {
  if (size > sizeof randomness) fail("the call takes too much randomness");
  memcpy(x, randomness, size);
}

/* On its own, so that the compiler makes only one copy of it. */
__attribute__((noinline)) static int between_marks(const function *f, arguments *a) {
  getppid();
  const int status = f->call(a);
  getppid();
  return status;
}

int main(int argc, char **argv) {
  static unsigned char out[ROOM], in[ROOM], key[ROOM];

  for (int word = 2; word + 1 < argc; word += 2) {
    const function *f = find_function(argv[word]);
    for (unsigned long turn = 0; turn < strtoul(argv[1], NULL, 10); turn++) {
      arguments a = {.out = out, .in = in, .key = key};
      a.in_length = strtoul(argv[word + 1], NULL, 10);
      draw(randomness, sizeof randomness);
      f->prepare(&a);
      /* Random secrets would never be all zeros or all ones. Such calls may fail. */
      if (turn == 1 || turn == 2) {
        memset(key, turn == 1 ? 0 : 255, ROOM);
        memcpy(randomness, key, sizeof randomness);
      }
      if (turn == 3) memset(in, 0, ROOM);
      if (between_marks(f, &a) && turn == 0) fail("the call fails");
    }
  }
  return 0;
}
