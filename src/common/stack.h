/* Making sure of the stack before the work that needs it. */
#ifndef PACE25519_STACK_H
#define PACE25519_STACK_H

#include <stddef.h>

/* Keeps a large frame out of the caller's. Inlined, work would take its stack before the probe. */
#if defined(__GNUC__)
#define OWN_FRAME __attribute__((noinline))
#else
#define OWN_FRAME
#endif

/* For backend.h. Without optimisation or inlining, every temporary has a slot of its own. */
#if defined(__OPTIMIZE__) && !defined(__NO_INLINE__)
#define STACK_BYTES(optimised, unoptimised) (optimised)
#else
#define STACK_BYTES(optimised, unoptimised) (unoptimised)
#endif

/* With a frame's overhead, less than the smallest guard: one page of 4 KiB. */
enum { STACK_PROBE_STEP = 3072 };

/* Each call touches one step further down. Handing the frame to an unknown callee keeps the
   compiler from shrinking it, or from reusing it for the next call. */
static inline void stack_probe_below(const volatile unsigned char *above, size_t bytes) {
  void (*volatile not_inlined)(const volatile unsigned char *, size_t) = stack_probe_below;
  volatile unsigned char frame[STACK_PROBE_STEP];
  (void)above;
  frame[0] = 0;
  if (bytes > STACK_PROBE_STEP) not_inlined(frame, bytes - STACK_PROBE_STEP);
}

/* Touches that much stack from the top down, so that a thread with too little faults at its guard.
   Otherwise a frame of more than a page can step over the guard into other memory: SUPERCOP's flags
   do not ask the compiler to prevent that. */
static inline void stack_probe(size_t bytes) {
  void (*volatile not_inlined)(const volatile unsigned char *, size_t) = stack_probe_below;
  not_inlined(NULL, bytes);
}

#endif
