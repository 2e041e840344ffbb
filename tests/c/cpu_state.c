/* For each call on x86-64, prints MXCSR at its first use of the key, at its first use of the
   output, and afterwards; then 1 if it leaves the upper vector halves in use. A page fault shows
   each first use. Usage: cpu_state CALLERS_MXCSR (FUNCTION ITEMS)... */
#define _GNU_SOURCE
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "cpu_leaf.h"
#include "fail.h"
#include "operation.h"

enum { ROOM = 8192, KEY = 0, OUT, IN, BUFFERS };
static unsigned char (*buffers)[ROOM];
static volatile unsigned at_first_use[BUFFERS];

static void on_fault(int number, siginfo_t *info, void *context) {
  const size_t which = (size_t)((unsigned char *)info->si_addr - buffers[0]) / ROOM;
  if (which >= BUFFERS || mprotect(buffers[which], ROOM, PROT_READ | PROT_WRITE)) _Exit(number);
  at_first_use[which] = ((ucontext_t *)context)->uc_mcontext.fpregs->mxcsr;
}

/* Where the CPU tracks their use, that counts too: a register can be in use and hold zeros. */
static int upper_halves_in_use(int tracked) {
  unsigned char held = 0;
  unsigned use = 0;
  if (tracked) __asm__ volatile("xgetbv" : "=a"(use) : "c"(1) : "edx");
  __asm__ volatile(
      ".irp n,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; vorps %%ymm\\n,%%ymm0,%%ymm0; .endr\n"
      "vextractf128 $1,%%ymm0,%%xmm0; vptest %%xmm0,%%xmm0; setnz %0; vzeroupper"
      : "=q"(held)
      :
      : "xmm0", "cc");
  return held || (use & 4);
}

int main(int argc, char **argv) {
  const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  const int avx = __builtin_cpu_supports("avx");
  const int tracked = avx && __builtin_cpu_is("intel") && (read_leaf(13, 1).a & 4);

  buffers = mmap(NULL, BUFFERS * sizeof *buffers, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (argc < 2 || buffers == MAP_FAILED || sigaction(SIGSEGV, &action, NULL)) fail("cannot start");
  for (int i = 2; i + 1 < argc; i += 2) {
    const function *f = find_function(argv[i]);
    arguments a = {.out = buffers[OUT], .in = buffers[IN], .key = buffers[KEY], .in_length = 256};
    a.items = strtoul(argv[i + 1], NULL, 10);
    f->prepare(&a);
    at_first_use[KEY] = at_first_use[OUT] = 0;
    mprotect(buffers, IN * sizeof *buffers, PROT_NONE);
    __builtin_ia32_ldmxcsr((unsigned)strtoul(argv[1], NULL, 10));
    if (avx) upper_halves_in_use(0); /* which ends any use by the preparation */

    const int status = f->call(&a), in_use = avx && upper_halves_in_use(tracked);
    const unsigned after = __builtin_ia32_stmxcsr();
    mprotect(buffers, IN * sizeof *buffers, PROT_READ | PROT_WRITE);
    if (status) fail("the call fails");
    printf("%u %u %u %d\n", at_first_use[KEY], at_first_use[OUT], after, in_use);
  }
  return 0;
}
