/* A plan names one unit for each job, for a kind of CPU. This is how a call finds its unit. Every
   name that two of the library's files share starts with pace25519_internal, and is hidden. */
#ifndef PACE25519_DISPATCH_H
#define PACE25519_DISPATCH_H

#include "pace.h"
#include "units.h"
#include "warm_up.h"

/* MemorySanitizer cannot see what assembly writes, so a build with it keeps to the plans in C. */
#define ASSEMBLY_ALLOWED
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#undef ASSEMBLY_ALLOWED
#endif
#endif

#define chosen_plan pace25519_internal_chosen_plan
#define chosen_traits pace25519_internal_chosen_traits

unsigned chosen_plan(void);
/* Those of the CPU, whichever plan runs on it. */
cpu_traits chosen_traits(void);

typedef struct {
  const void *unit;
  const extent *footprint; /* what a single call runs and reads, to warm up; or null */
} planned_unit;

/* One job's unit in each plan. Each job has such an array in a file of tables/, so a program links
   only the units of the jobs that it calls. */
typedef struct {
  planned_unit in_a_row, lone;
} planned;

extern const planned pace25519_internal_hash[], pace25519_internal_signing[],
    pace25519_internal_base[], pace25519_internal_ladder[], pace25519_internal_ladders[],
    pace25519_internal_verify[], pace25519_internal_verifiers[], pace25519_internal_batches[];

/* `hash` is null for a job that does not hash. */
static inline const void *unit_at_this_pace(const planned *units, paced_job job,
                                            const planned *hash) {
  const int matters = units->in_a_row.footprint || units->lone.unit != units->in_a_row.unit;
  const unsigned pace = matters ? pace_of_call(job) : 0;
  const planned_unit *chosen = pace & PACE_LONE ? &units->lone : &units->in_a_row;

  if (pace & PACE_COLD) {
    if (hash) warm_up(hash->in_a_row.footprint);
    warm_up(chosen->footprint);
  }
  return chosen->unit;
}

#define PLANNED(job) (&pace25519_internal_##job[chosen_plan()])
#define UNIT(job) ((const job##_unit *)PLANNED(job)->in_a_row.unit)
#define UNIT_FOR_ONE(job, hash) \
  ((const job##_unit *)unit_at_this_pace(PLANNED(job), PACED_##job, hash))

/* Every call with secrets passes through this. */
static inline int guarded(const secret_work *work, secret_call call) {
  return with_secrets(work, &call, chosen_traits());
}

/* For work that only calls the C library, and for work that hashes. */
enum { SMALL_STACK_BYTES = 1024, HASH_STACK_BYTES = 5120 };

#endif
