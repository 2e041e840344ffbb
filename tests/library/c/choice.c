/* Prints the name, some units and the traits that the library chooses: for this CPU or, given its
   four cpu_features, for another. Link with the objects of the back ends and hashes. */
#define _GNU_SOURCE
#include <stdio.h>

#include "cpu.h"

static cpu_features cpu;
#define cpu_detect() cpu
#include "dispatch.c" /* NOLINT(bugprone-suspicious-include): its choice is static */

extern const char pace25519_internal_sha512_avx512_hash_unit,
    pace25519_internal_sha512_avx2_hash_unit, pace25519_internal_ifma_signing_unit,
    pace25519_internal_avx2_signing_unit, pace25519_internal_adx_signing_unit,
    pace25519_internal_ifma_ladder_unit, pace25519_internal_avx2_ladder_unit,
    pace25519_internal_adx_ladder_unit;

#define IS(backend)                                        \
  (unit == &pace25519_internal_##backend##_signing_unit || \
   unit == &pace25519_internal_##backend##_ladder_unit)

static const char *name_of(const void *unit) {
  if (unit == &pace25519_internal_sha512_avx512_hash_unit) return "avx512";
  if (unit == &pace25519_internal_sha512_avx2_hash_unit) return "avx2";
  return IS(ifma) ? "ifma" : IS(avx2) ? "avx2" : IS(adx) ? "adx" : "other";
}

int main(int count, char **words) {
  cpu = (cpu_detect)();
  if (count == 5) {
    cpu.instructions = (uint32_t)strtoul(words[1], NULL, 10);
    cpu.registers = (uint32_t)strtoul(words[2], NULL, 10);
    cpu.kind = (uint32_t)strtoul(words[3], NULL, 10);
    cpu.mcdt_no = (uint32_t)strtoul(words[4], NULL, 10);
  }
  const planned signing = pace25519_internal_signing[chosen_plan()];
  const planned ladder = pace25519_internal_ladder[chosen_plan()];
  printf("%s %s %s %s %s %s %u\n", pace25519_backend(), name_of(UNIT(hash)),
         name_of(signing.in_a_row.unit), name_of(signing.lone.unit), name_of(ladder.in_a_row.unit),
         name_of(ladder.lone.unit), chosen_traits());
  return 0;
}
