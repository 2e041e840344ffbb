/* cpu_state.h for Linux on aarch64. */
#ifndef PACE25519_CPU_STATE_AARCH64_H
#define PACE25519_CPU_STATE_AARCH64_H

#include <sys/auxv.h>

/* Linux's signal frame takes 4.6 KiB, with SVE registers of up to 512 bits. */
enum { CPU_SIGNAL_BYTES = 6144 };

#define CPU_COMPILED_FOR 0

/* Linux says in bit 24 whether the CPU has DIT. Older C libraries have no name for it. */
static inline cpu_traits cpu_traits_here(void) {
  return getauxval(AT_HWCAP) >> 24 & 1 ? CPU_DIT : 0;
}

/* Arm promises that time does not depend on data only while this bit is set. The register has its
   number here, since only assemblers for Armv8.4 know its name. */
#define CPU_DIT_REGISTER "s3_3_c4_c2_5"

static inline uint32_t cpu_modes_set(cpu_traits cpu) {
  uint64_t saved = 0;
  if (cpu & CPU_DIT) {
    __asm__ volatile("mrs %0, " CPU_DIT_REGISTER "\nmsr " CPU_DIT_REGISTER ", %1\ndsb nsh\nisb"
                     : "=&r"(saved)
                     : "r"(UINT64_C(1) << 24)
                     : "memory");
  }
  return (uint32_t)saved;
}

static inline void cpu_modes_restore(cpu_traits cpu, uint32_t saved) {
  if (cpu & CPU_DIT)
    __asm__ volatile("msr " CPU_DIT_REGISTER ", %0" : : "r"((uint64_t)saved) : "memory");
}

static inline void cpu_leave_vectors(cpu_traits cpu) { (void)cpu; }

#define CPU_EACH(values, instruction) ".irp n," values "\n" instruction "\n.endr\n"
#define CPU_LOW "0,1,2,3,4,5,6,7"
#define CPU_MIDDLE "8,9,10,11,12,13,14,15"
#define CPU_HIGH "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

#ifdef __ANDROID__
#define CPU_LAST "16,17" /* x18 is the platform's there */
#else
#define CPU_LAST "16,17,18"
#endif

/* Not to be inlined: it changes all that a call may. Of v8 to v15 that is the upper halves, which
   a write to the lower half clears. Any such write also clears the part that SVE adds. */
static inline void cpu_clear_registers(cpu_traits cpu) {
  (void)cpu;
  __asm__ volatile(
      CPU_EACH(CPU_LOW "," CPU_HIGH, "movi v\\n\\().2d, #0") CPU_EACH(CPU_MIDDLE, "fmov d\\n, d\\n")
          CPU_EACH(CPU_LOW "," CPU_MIDDLE "," CPU_LAST, "mov x\\n, xzr") "cmp xzr, xzr"
      :
      :
      : "cc");
}

#endif
