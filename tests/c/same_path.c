/* Makes each call under several secrets, at the same addresses, between two getppid. The marks are
   for path_plugin.c. Usage: same_path TURNS (FUNCTION LENGTH)... */
#define _GNU_SOURCE
#include <string.h>
#include <unistd.h>

#include "fail.h"
#include "operation.h"

enum { ROOM = CHECKSUM_BYTES + SPARE_BYTES };

int main(int argc, char **argv) {
  static unsigned char out[ROOM], in[ROOM], key[ROOM];

  for (int word = 2; word + 1 < argc; word += 2) {
    const function *f = find_function(argv[word]);
    for (unsigned long turn = 0; turn < strtoul(argv[1], NULL, 10); turn++) {
      arguments a = {.out = out, .in = in, .key = key};
      a.in_length = strtoul(argv[word + 1], NULL, 10);
      f->prepare(&a);
      /* Random secrets would never be all zeros or all ones. Such calls may fail. */
      if (turn == 1 || turn == 2) memset(key, turn == 1 ? 0 : 255, ROOM);
      if (turn == 3) memset(in, 0, ROOM);
      getppid();
      const volatile int status = f->call(&a);
      getppid();
      if (turn == 0 && status) fail("the call fails");
    }
  }
  return 0;
}
