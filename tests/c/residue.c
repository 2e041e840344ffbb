/* Makes a call under several secrets, at the same addresses, and prints how many bytes of the
   registers, and then of the dead stack, are not the same every time. Whatever is the same says
   nothing about a secret.

   Each call is the first of its process, so lazy binding runs. With --signals, on x86-64, a signal
   also arrives after every instruction.

   Usage: residue [--signals] (FUNCTION LENGTH)... */
#define _GNU_SOURCE
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fail.h"
#include "operation.h"
#include "randombytes.h"
#include "stepping.h"
#include "streams.h"

enum { DEAD_BYTES = 65536, FRAME_BYTES = 65536, ROOM = CHECKSUM_BYTES + SPARE_BYTES, SECRETS = 4 };

typedef struct {
  unsigned char registers[FRAME_BYTES], stack[DEAD_BYTES];
} sighting;

/* Static, so that no register differs between the calls, for a callee to save. */
static struct {
  unsigned char out[ROOM], in[ROOM], key[ROOM];
  arguments a;
  sighting seen[SECRETS];
} * shared;
static unsigned char signal_stack[FRAME_BYTES];
static const function *f;
static const volatile unsigned char *volatile dead;
static volatile int turn, status, signals;

/* The kernel has saved every register, of every extension, on the signal stack. */
static void look(int number, siginfo_t *cause, void *context) {
  sighting *seen = &shared->seen[turn];
  const size_t above = (size_t)((unsigned char *)__builtin_frame_address(0) - signal_stack);
#ifdef __x86_64__
  /* XSAVE's list of the registers in use. For those that hold zeros, it varies with preemption. */
  memset((unsigned char *)((ucontext_t *)context)->uc_mcontext.fpregs + 512, 0, 8);
#endif
  (void)cause, (void)context;
  memcpy(seen->registers + above, signal_stack + above, FRAME_BYTES - above);
  for (size_t i = 0; i < DEAD_BYTES; i++) seen->stack[i] = dead[i];
  _exit(status || !number);
}

static void ignore(int number) { (void)number; }

#ifdef __x86_64__
/* A caller that has just copied its key still holds it in a register. The turn stands for that. */
#define HOLD_A_SECRET() \
  if (signals) __asm__ volatile("movd %0, %%xmm15" : : "m"(turn) : "xmm15")
#define TOGGLE_STEPPING() \
  if (signals) TOGGLE_TRAP_FLAG()
#else
#define HOLD_A_SECRET() (void)0
#define TOGGLE_STEPPING() \
  if (signals) fail("--signals needs x86-64")
#endif

__attribute__((noinline)) static void clear_stack(void) {
  volatile unsigned char below[2 * DEAD_BYTES];
  for (size_t i = 0; i < sizeof below; i++) below[i] = 0;
}

__attribute__((noinline)) static void call_and_fault(void) {
  volatile unsigned char *volatile nowhere = NULL;
  dead = (unsigned char *)__builtin_frame_address(0) - DEAD_BYTES;
  HOLD_A_SECRET();
  TOGGLE_STEPPING();
  status = f->call(&shared->a);
  TOGGLE_STEPPING();
  *nowhere = 0; /* NOLINT(clang-analyzer-core.NullDereference) */
}

static void call(void) {
  const stack_t alternate = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
  const struct sigaction looking = {.sa_sigaction = look, .sa_flags = SA_ONSTACK | SA_SIGINFO};
  if (sigaltstack(&alternate, NULL) || sigaction(SIGSEGV, &looking, NULL) ||
      signal(SIGTRAP, ignore) == SIG_ERR) {
    fail("cannot catch signals");
  }
  clear_stack();
  call_and_fault();
}

static void prepare(void) { f->prepare(&shared->a); }

static void in_a_new_process(void (*step)(void)) {
  int outcome;
  if (fork() == 0) step(), _exit(0);
  if (wait(&outcome) < 0 || outcome) fail("the call fails");
}

static size_t differences(size_t start, size_t size) {
  size_t count = 0;
  for (size_t i = start; i < start + size; i++) {
    int differs = 0;
    for (int k = 1; k < SECRETS; k++)
      differs |= ((unsigned char *)&shared->seen[k])[i] != ((unsigned char *)shared->seen)[i];
    count += (size_t)differs;
  }
  return count;
}

int main(int argc, char **argv) {
  static int word;

  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (argc < 3 || shared == MAP_FAILED) fail("usage: residue [--signals] (FUNCTION LENGTH)...");
  signals = strcmp(argv[1], "--signals") == 0;
  for (word = 1 + signals; word + 1 < argc; word += 2) {
    f = find_function(argv[word]);
    for (turn = 0; turn < SECRETS; turn++) {
      shared->a = (arguments){.out = shared->out, .in = shared->in, .key = shared->key};
      shared->a.in_length = strtoul(argv[word + 1], NULL, 10);
      draw_number(), randombytes(shared->out, 1024); /* so that the children's streams move on */
      in_a_new_process(prepare);
      in_a_new_process(call);
    }
    printf("%zu %zu\n", differences(offsetof(sighting, registers), FRAME_BYTES),
           differences(offsetof(sighting, stack), DEAD_BYTES));
    fflush(stdout);
  }
  return 0;
}
