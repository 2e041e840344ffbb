/* Tells a call after a pause from calls in a row. A pause lets the caches go cold. On Intel's CPUs
   it also puts the vector multipliers to sleep, and scalar code is done before they have woken. */
#ifndef PACE25519_PACE_H
#define PACE25519_PACE_H

#define pace_of_call pace25519_internal_pace_of_call

/* The jobs whose single calls are counted. */
typedef enum {
  PACED_signing,
  PACED_base,
  PACED_ladder,
  PACED_verify,
  PACED_verifiers,
  PACED_JOBS
} paced_job;

enum {
  PACE_LONE = 1, /* the call is not yet the fourth of any job in quick succession */
  PACE_COLD = 2  /* the clock has moved since the last call of this job */
};

/* Counts a call of this thread, and returns a sum of those. It depends only on when the thread made
   its calls. */
unsigned pace_of_call(paced_job job);

#endif
