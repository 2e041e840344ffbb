/* Steps through one call of each job. It prints the job, the cache lines of this program that the
   call runs, those of them that a warm-up reads, and all the lines of code that it reads. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "../../c/stepping.h"
#include "dispatch.h"

enum { LINE = 64, MOST_LINES = 1 << 16 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern const unsigned char __executable_start[], __etext[];
static unsigned char ran[MOST_LINES];
static pace25519_signer signer;
static pace25519_verifier *verifier;
static uint8_t key[32], signature[64], message[59], out[64];

static size_t line_of(uintptr_t address) {
  return (address - (uintptr_t)__executable_start) / LINE;
}

static void note(int number, siginfo_t *cause, void *context) {
  const size_t line = line_of((uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]);
  (void)number, (void)cause;
  if (line < line_of((uintptr_t)__etext)) ran[line] = 1;
}

static int sign(void) { return pace25519_sign(signature, &signer, message, sizeof message); }
static int base(void) { return pace25519_x25519_public(out, key), 0; }
static int mult(void) { return pace25519_x25519(out, key, signature); }

static int verify(void) {
  return pace25519_verify(signature, key, message, sizeof message, PACE25519_RFC8032);
}

static int prepared(void) {
  return pace25519_verifier_verify(verifier, signature, message, sizeof message);
}

static void trace(const char *job, int (*call)(void), const planned *units, const planned *hash) {
  const extent *lists[2] = {units->in_a_row.footprint, hash ? hash->in_a_row.footprint : NULL};
  size_t lines = 0, warmed = 0, read = 0;

  memset(ran, 0, sizeof ran);
  TOGGLE_TRAP_FLAG();
  const int status = call();
  TOGGLE_TRAP_FLAG();
  for (size_t i = 0; i < MOST_LINES; i++) lines += ran[i];
  for (int k = 0; k < 2; k++) {
    for (const extent *e = lists[k]; e && e->start; e++) {
      for (const volatile unsigned char *at = e->start; at < e->end && at < __etext; at += LINE)
        read++, warmed += ran[line_of((uintptr_t)at)];
    }
  }
  printf("%s %zu %zu %zu\n", status ? "failed" : job, lines, warmed, read);
}

int main(void) {
  const struct sigaction stepping = {.sa_sigaction = note, .sa_flags = SA_SIGINFO};
  pace25519_signer_from_seed(&signer, key, message);
  verifier = pace25519_verifier_new(key, PACE25519_RFC8032);
  if (!verifier || sigaction(SIGTRAP, &stepping, NULL)) return 1;
  trace("signing", sign, PLANNED(signing), PLANNED(hash));
  trace("base", base, PLANNED(base), NULL);
  trace("ladder", mult, PLANNED(ladder), NULL);
  trace("verify", verify, PLANNED(verify), PLANNED(hash));
  trace("verifiers", prepared, PLANNED(verifiers), PLANNED(hash));
  return 0;
}
