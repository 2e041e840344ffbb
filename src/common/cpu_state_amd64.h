/* cpu_state.h for x86-64. It is in assembly because a compiler clears only the registers of its own
   target, while the C library's memcpy uses those of the running CPU. */
#ifndef PACE25519_CPU_STATE_AMD64_H
#define PACE25519_CPU_STATE_AMD64_H

/* Linux's signal frame with AVX-512 and the red zone take 3.3 KiB. The rest is for the handler. */
enum { CPU_SIGNAL_BYTES = 3584 };

#ifdef __AVX__
#define CPU_COMPILED_FOR CPU_AVX
#else
#define CPU_COMPILED_FOR 0
#endif

/* For code with no state of its own. The compiler's run-time library has asked the CPU once. */
__attribute__((noinline, unused)) static cpu_traits cpu_traits_here(void) {
  __builtin_cpu_init();
  return (__builtin_cpu_supports("avx") ? CPU_AVX : 0U) |
         (__builtin_cpu_supports("avx512f") ? CPU_AVX512 : 0U) |
         (__builtin_cpu_is("intel") ? CPU_MXCSR_TIMING : 0U);
}

/* Intel's "MXCSR Configuration Dependent Timing": on some of its CPUs, a vector multiplication's
   time depends on its operands unless MXCSR has this value. The fences keep the work inside. */
static inline uint32_t cpu_modes_set(cpu_traits cpu) {
  const uint32_t steady = 0x1fbf;
  uint32_t saved = 0;
  if (cpu & CPU_MXCSR_TIMING)
    __asm__ volatile("stmxcsr %0; ldmxcsr %1; lfence" : "+m"(saved) : "m"(steady) : "memory");
  return saved;
}

static inline void cpu_modes_restore(cpu_traits cpu, uint32_t saved) {
  if (cpu & CPU_MXCSR_TIMING) __asm__ volatile("lfence; ldmxcsr %0" : : "m"(saved) : "memory");
}

#define CPU_XMM_REGISTERS                                                                  \
  "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
      "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

/* While the upper halves are in use, the caller's SSE code runs slowly. gcc ends that by itself
   only at -O2 and -O3. */
static inline void cpu_leave_vectors(cpu_traits cpu) {
  if (cpu & CPU_AVX) __asm__ volatile("vzeroupper" : : : CPU_XMM_REGISTERS, "memory");
}

/* The instruction once for each value of \n. In it, REG starts a register in either syntax. */
#define CPU_EACH(values, instruction) ".irp n," values "\n" instruction "\n.endr\n"
#define REG "{%%|}"
#define CPU_LOW "0,1,2,3,4,5,6,7"
#define CPU_HIGH "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

/* Not to be inlined: the registers that only some targets have cannot be named as clobbers. */
static inline void cpu_clear_registers(cpu_traits cpu) {
  cpu_leave_vectors(cpu);
  __asm__ volatile(CPU_EACH(CPU_LOW ",8,9,10,11,12,13,14,15", "pxor " REG "xmm\\n," REG "xmm\\n")
                   :
                   :
                   : CPU_XMM_REGISTERS);
  if (cpu & CPU_AVX512) {
    /* Unlike an xor, this move needs neither AVX-512VL nor the slower 512-bit units. */
    __asm__ volatile(CPU_EACH(CPU_HIGH, "vmovq {%%xmm0,%%xmm\\n|xmm\\n,xmm0}")
                         CPU_EACH(CPU_LOW, "kxorw " REG "k\\n," REG "k\\n," REG "k\\n")
                     :);
  }
#ifdef __APX_F__
  __asm__ volatile(CPU_EACH(CPU_HIGH, "xor " REG "r\\n," REG "r\\n") : : : "cc");
#endif
  __asm__ volatile(CPU_EACH("eax,ecx,edx,esi,edi,r8d,r9d,r10d,r11d", "xor " REG "\\n," REG "\\n")
                   :
                   :
                   : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
}

#undef REG

#endif
