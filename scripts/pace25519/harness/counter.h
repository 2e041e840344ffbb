/* The two counters: core cycles where the kernel allows them, and ticks at a fixed rate everywhere.
 */
#ifndef PACE25519_COUNTER_H
#define PACE25519_COUNTER_H

#include <stdint.h>

/* SUPERCOP's names for the same counters. */
#define CYCLES_NAME "default-perfevent"
extern const char ticks_name[];

/* Returns 0 if the hardware counter works on this core, else the errno that says why not. */
int cycles_open(void);
/* This thread's user-mode core cycles. */
uint64_t cycles(void);

uint64_t ticks(void);
uint64_t nanoseconds(void);
/* The same by another of clock_gettime's clocks. */
uint64_t nanoseconds_by(int clock);

#endif
