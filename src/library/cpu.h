/* What the CPU and the operating system let a program use. */
#ifndef PACE25519_CPU_H
#define PACE25519_CPU_H

#include <stdint.h>

typedef struct {
  uint32_t instructions; /* EBX of CPUID leaf 7, which has a bit for every extension that we use */
  uint32_t registers; /* XCR0: the kinds of register that the system saves when it switches tasks */
  uint32_t intel;     /* 1 if Intel made it */
} cpu_features;

#ifdef __x86_64__
#include <cpuid.h>

static inline cpu_features cpu_detect(void) {
  cpu_features found = {0, 0, 0};
  unsigned a, b, c, d;

  found.intel = __get_cpuid(0, &a, &b, &c, &d) && b == signature_INTEL_ebx;
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d)) found.instructions = b;
  /* Without OSXSAVE the system saves no vector register beyond SSE's, and xgetbv is illegal. */
  if (__get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) && (c & bit_AVX))
    __asm__ volatile("xgetbv" : "=a"(found.registers), "=d"(d) : "c"(0));
  return found;
}
#else
static inline cpu_features cpu_detect(void) { return (cpu_features){0, 0, 0}; }
#endif

static inline int cpu_has(cpu_features found, cpu_features needed) {
  return !(needed.instructions & ~found.instructions) && !(needed.registers & ~found.registers) &&
         needed.intel <= found.intel;
}

#endif
