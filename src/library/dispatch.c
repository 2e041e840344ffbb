/* Chooses the code for this CPU, once. */
#define _GNU_SOURCE
#include "dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "crypto_hashblocks_sha512.h"

typedef struct {
  const char *name;
  cpu_features needs;
  const backend_functions *functions;
  hashblocks_function *hashblocks;
} choice;

/* Defines `choices`, fastest first. The last needs nothing. */
#include "choices.h"

static unsigned choose(cpu_features found) {
  const char *wanted = secure_getenv("PACE25519_BACKEND");
  unsigned best = 0;

  while (!cpu_has(found, choices[best].needs)) best++;
  for (unsigned i = best; wanted && i < sizeof choices / sizeof *choices; i++) {
    if (cpu_has(found, choices[i].needs) && strcmp(wanted, choices[i].name) == 0) return i;
  }
  return best;
}

/* A decision is one word: the choice's index plus 1, above the CPU's traits. */
enum { TRAIT_BITS = 8 };

/* Threads that race here each choose, and the first to finish decides for all. There is no lock for
   a fork to catch held, and no ordering to keep, because the choices are constants. */
static unsigned decision(void) {
  static unsigned decided;
  unsigned seen = __atomic_load_n(&decided, __ATOMIC_RELAXED);
  if (seen) return seen;

  const cpu_features found = cpu_detect();
  const unsigned own = (choose(found) + 1) << TRAIT_BITS | cpu_traits_of(found);
  return __atomic_compare_exchange_n(&decided, &seen, own, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)
             ? own
             : seen;
}

static const choice *chosen(void) { return &choices[(decision() >> TRAIT_BITS) - 1]; }

cpu_traits chosen_traits(void) { return decision() & ((1U << TRAIT_BITS) - 1); }

const char *pace25519_backend(void) { return chosen()->name; }

const backend_functions *chosen_backend(void) { return chosen()->functions; }

int crypto_hashblocks_sha512(unsigned char *state, const unsigned char *m,
                             unsigned long long mlen) {
  return chosen()->hashblocks(state, m, mlen);
}
