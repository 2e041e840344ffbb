/* The compiler cannot see through a volatile pointer. So each function that is called through one
   here has a frame of its own, and runs where it is written. */
#include "secret_guard.h"

#include "secret.h"

/* More than wipe_stack has above its array: saved registers, padding and a canary. */
enum { GAP = 256 };

/* Keeps the work's frames out of that part, which the wipe does not reach. */
static int run_below_gap(const secret_work *work, const secret_call *call) {
  volatile unsigned char gap[GAP];
  const volatile unsigned char *volatile whole = gap;
  int (*volatile run)(const secret_call *) = work->run;
  const int status = run(call);
  (void)whole;
  return status;
}

/* Spills and scratch have no names to wipe them by. This array lies where the work's frames did. */
static void wipe_stack(size_t bytes) {
  unsigned char dead[bytes];
  secret_wipe(dead, bytes);
}

int with_secrets(const secret_work *work, const secret_call *call, cpu_traits cpu) {
  int (*volatile run)(const secret_work *, const secret_call *) = run_below_gap;
  void (*volatile clear_registers)(cpu_traits) = cpu_clear_registers;
  void (*volatile wipe)(size_t) = wipe_stack;
  const size_t copied = call->length < work->most_copied ? (size_t)call->length : work->most_copied;
  /* During the work, a signal or lazy binding saves every register below the deepest frame. */
  const size_t depth = GAP + work->stack_bytes + copied + CPU_SIGNAL_BYTES;

  /* The caller may hold the secret in a register, and a signal during the probe would save it
     deeper than the wipe reaches. */
  clear_registers(cpu);
  stack_probe(depth);
  const uint32_t modes = cpu_modes_set(cpu);
  const int status = run(work, call);
  cpu_modes_restore(cpu, modes);
  clear_registers(cpu); /* first, so that a signal during the wipe finds no secret to save */
  wipe(depth);
  return status;
}
