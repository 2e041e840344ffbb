/* The registers and modes of the CPU, as a call should leave them for its caller. */
#ifndef PACE25519_CPU_STATE_H
#define PACE25519_CPU_STATE_H

#include <stdint.h>

/* What the running CPU has, as a sum of these. */
typedef unsigned cpu_traits;
enum { CPU_AVX = 1, CPU_AVX512 = 2, CPU_MXCSR_TIMING = 4, CPU_DIT = 8 };

#if defined(__x86_64__) && defined(__GNUC__)
#include "cpu_state_amd64.h"
#elif defined(__aarch64__) && defined(__GNUC__) && defined(__linux__)
#include "cpu_state_aarch64.h"
#else

/* More than Linux puts on the stack for a signal, on the architectures that we test. */
enum { CPU_SIGNAL_BYTES = 6144 };

/* The traits that the compiler has relied on. */
#define CPU_COMPILED_FOR 0

static inline cpu_traits cpu_traits_here(void) { return 0; }

/* Sets the modes in which time does not depend on operands. Returns what to restore. */
static inline uint32_t cpu_modes_set(cpu_traits cpu) { return (void)cpu, 0; }
static inline void cpu_modes_restore(cpu_traits cpu, uint32_t saved) { (void)cpu, (void)saved; }

/* The last step of every entry point that has no secrets. */
static inline void cpu_leave_vectors(cpu_traits cpu) { (void)cpu; }

/* Zeroes every register that a function need not preserve, if it is not inlined. gcc 11 has the
   attribute, but on most architectures it stops the build. */
#if defined(__has_attribute) && (defined(__clang__) || __GNUC__ >= 12)
#if __has_attribute(zero_call_used_regs)
__attribute__((zero_call_used_regs("all")))
#endif
#endif
static inline void
cpu_clear_registers(cpu_traits cpu) {
  (void)cpu;
}

#endif
#endif
