/* On aarch64, prints the bit DIT before a call, when the call first reads its secret, and after. A
   page fault shows that first use. Link with --wrap=getauxval. */
#define _GNU_SOURCE
#include <pace25519.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __aarch64__
enum { PAGE = 65536, DIT = 24 };
static uint8_t *secret;
static volatile int during;

/* QEMU 7 has the bit, but does not say so. */
unsigned long __real_getauxval(unsigned long type);
unsigned long __wrap_getauxval(unsigned long type) {
  return __real_getauxval(type) | (type == AT_HWCAP ? 1UL << DIT : 0);
}

static int dit(void) {
  uint64_t value;
  __asm__ volatile("mrs %0, s3_3_c4_c2_5" : "=r"(value));
  return value >> DIT & 1;
}

static void on_fault(int number, siginfo_t *info, void *context) {
  (void)number, (void)info;
  during = ((ucontext_t *)context)->uc_mcontext.pstate >> DIT & 1;
  mprotect(secret, PAGE, PROT_READ);
}

int main(void) {
  const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  uint8_t public_key[32];

  secret = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (secret == MAP_FAILED || sigaction(SIGSEGV, &action, NULL)) return 1;
  const int before = dit();
  pace25519_x25519_public(public_key, secret);
  printf("%d %d %d", before, during, dit());
  return 0;
}
#endif
