/* Chooses the plan for this CPU, once. */
#define _GNU_SOURCE
#include "dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "cpu.h"

typedef struct {
  const char *name;
  cpu_features needs;
} plan;

/* Defines `plans`, in order of preference. The last needs nothing. */
#include "plans.h"

/* A name picks a plan that is for no kind of CPU in particular, and so uses that back end alone. */
static unsigned choose(cpu_features found) {
  const char *wanted = secure_getenv("PACE25519_BACKEND");
  unsigned best = 0;

  while (!cpu_has(found, plans[best].needs)) best++;
  for (unsigned i = best; wanted && i < sizeof plans / sizeof *plans; i++) {
    const plan *p = &plans[i];
    if (p->needs.kind == CPU_ANY && cpu_has(found, p->needs) && strcmp(wanted, p->name) == 0)
      return i;
  }
  return best;
}

/* A decision is one word: the plan's index plus 1, above the CPU's traits. */
enum { TRAIT_BITS = 8 };

/* Threads that race here each choose, and the first to finish decides for all. There is no lock for
   a fork to catch held, and no ordering to keep, because the plans are constants. */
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

unsigned chosen_plan(void) { return (decision() >> TRAIT_BITS) - 1; }

cpu_traits chosen_traits(void) { return decision() & ((1U << TRAIT_BITS) - 1); }

const char *pace25519_backend(void) { return plans[chosen_plan()].name; }
