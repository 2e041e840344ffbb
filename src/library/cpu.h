/* What the CPU and the operating system let a program use. */
#ifndef PACE25519_CPU_H
#define PACE25519_CPU_H

#include <stdint.h>

#include "cpu_state.h"

/* The kinds that have plans of their own, as bits: a CPU can be of several. */
enum { CPU_ANY = 0, CPU_INTEL = 1, CPU_ICE_LAKE = 2, CPU_ZEN1 = 4, CPU_SLOW_MULTIPLIER = 8 };

typedef struct {
  uint32_t instructions; /* EBX of CPUID leaf 7, or on aarch64 Linux's AT_HWCAP */
  uint32_t registers; /* XCR0: the kinds of register that the system saves when it switches tasks */
  uint32_t kind;
  uint32_t mcdt_no; /* 1 if it says that MXCSR has no effect on timing */
} cpu_features;

#ifdef __x86_64__
#include <cpuid.h>

/* Intel's first CPUs with IFMA: Cannon, Ice, Tiger and Rocket Lake. After a pause they throttle
   vectors for longer than a call takes. */
static inline int cpu_is_like_ice_lake(unsigned family, unsigned model) {
  static const uint8_t models[] = {0x66, 0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0xa7};
  int found = 0;
  for (unsigned i = 0; i < sizeof models; i++) found |= family == 6 && model == models[i];
  return found;
}

/* Zen 1 and Zen+ split each 256-bit instruction in two. They are AMD's family 0x17 below model
   0x30, and Hygon's family 0x18. */
static inline uint32_t cpu_kind(void) {
  unsigned a, b, c, d;

  const int intel = __get_cpuid(0, &a, &b, &c, &d) && b == signature_INTEL_ebx;
  if (!__get_cpuid(1, &a, &b, &c, &d)) a = 0;
  const unsigned family = (a >> 8 & 15) + (a >> 20 & 255), model = (a >> 4 & 15) | (a >> 12 & 240);
  if (intel) return cpu_is_like_ice_lake(family, model) ? CPU_INTEL | CPU_ICE_LAKE : CPU_INTEL;
  return (family == 0x17 && model < 0x30) || family == 0x18 ? CPU_ZEN1 : CPU_ANY;
}

static inline cpu_features cpu_detect(void) {
  cpu_features found = {0};
  unsigned a, b, c, d;

  found.kind = cpu_kind();
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d)) {
    found.instructions = b;
    found.mcdt_no = a >= 2 && __get_cpuid_count(7, 2, &a, &b, &c, &d) && (d >> 5 & 1);
  }
  /* Without OSXSAVE the system saves no vector register beyond SSE's, and xgetbv is illegal. */
  if (__get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) && (c & bit_AVX))
    __asm__ volatile("xgetbv" : "=a"(found.registers), "=d"(d) : "c"(0));
  return found;
}
#elif defined(__aarch64__)
/* The cores that start a 64-bit multiplication only every third cycle or so, by MIDR_EL1: Arm's
   Cortex-A35 to A77 and Neoverse N1, and the Kryo cores that Qualcomm made of them. */
static inline uint32_t cpu_kind(uint64_t identity) {
  const unsigned maker = identity >> 24 & 255, part = identity >> 4 & 4095;
  const int slow = (maker == 0x41 && part >= 0xd03 && part <= 0xd0e) ||
                   (maker == 0x51 && part >= 0x800 && part <= 0x805);
  return slow ? CPU_SLOW_MULTIPLIER : CPU_ANY;
}

static inline cpu_features cpu_detect(void) {
  enum { LINUX_EMULATES_MIDR = 1 << 11 };
  const uint32_t capabilities = (uint32_t)getauxval(AT_HWCAP);
  uint64_t identity = 0;

  if (capabilities & LINUX_EMULATES_MIDR) __asm__ volatile("mrs %0, midr_el1" : "=r"(identity));
  return (cpu_features){.instructions = capabilities, .kind = cpu_kind(identity)};
}
#else
static inline cpu_features cpu_detect(void) { return (cpu_features){0}; }
#endif

static inline cpu_traits cpu_traits_of(cpu_features found) {
#ifndef __x86_64__
  return (void)found, cpu_traits_here();
#else
  enum { SAVES_AVX = 0x04, SAVES_AVX512 = 0xe0, AVX512F = 1 << 16 };
  const int avx512 = (found.registers & SAVES_AVX512) && (found.instructions & AVX512F);
  return (found.registers & SAVES_AVX ? CPU_AVX : 0U) | (avx512 ? CPU_AVX512 : 0U) |
         ((found.kind & CPU_INTEL) && !found.mcdt_no ? CPU_MXCSR_TIMING : 0U);
#endif
}

static inline int cpu_has(cpu_features found, cpu_features needed) {
  return !(needed.instructions & ~found.instructions) && !(needed.registers & ~found.registers) &&
         !(needed.kind & ~found.kind);
}

#endif
