/* Prints the back end, the hash and the traits that the library chooses: for this CPU or, given its
   four cpu_features, for another. Link with the objects of the back ends and hashes. */
#define _GNU_SOURCE
#include <stdio.h>

#include "cpu.h"

static cpu_features cpu;
#define cpu_detect() cpu
#include "dispatch.c" /* NOLINT(bugprone-suspicious-include): its choice is static */

int main(int count, char **words) {
  cpu = (cpu_detect)();
  if (count == 5) {
    cpu.instructions = (uint32_t)strtoul(words[1], NULL, 10);
    cpu.registers = (uint32_t)strtoul(words[2], NULL, 10);
    cpu.intel = (uint32_t)strtoul(words[3], NULL, 10);
    cpu.mcdt_no = (uint32_t)strtoul(words[4], NULL, 10);
  }
  hashblocks_function *hash = chosen()->hashblocks;
  printf("%s %s %u\n", pace25519_backend(),
         hash == pace25519_internal_sha512_avx512_hashblocks ? "avx512"
         : hash == pace25519_internal_sha512_avx2_hashblocks ? "avx2"
                                                             : "portable",
         chosen_traits());
  return 0;
}
