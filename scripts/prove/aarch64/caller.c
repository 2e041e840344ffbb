/* Calls one of the routines that it is linked with, for each three arguments on standard input, and
   writes them back. An argument is its size and its bytes, or else a size of 0 and a number. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { ARGUMENTS = 3, ROOM = 8192 };
extern void (*const routines[])(uint64_t, uint64_t, uint64_t);

int main(int argc, char **argv) {
  static uint64_t memory[ARGUMENTS][ROOM / 8];
  uint64_t sizes[ARGUMENTS], words[ARGUMENTS];

  for (;;) {
    for (int i = 0; i < ARGUMENTS; i++) {
      if (fread(&sizes[i], 8, 1, stdin) != 1) return i;
      if (sizes[i] > ROOM || fread(memory[i], sizes[i] ? sizes[i] : 8, 1, stdin) != 1) return 1;
      words[i] = sizes[i] ? (uintptr_t)memory[i] : memory[i][0];
    }
    routines[strtoul(argv[argc - 1], NULL, 10)](words[0], words[1], words[2]);
    for (int i = 0; i < ARGUMENTS; i++) fwrite(memory[i], 1, sizes[i], stdout);
  }
}
