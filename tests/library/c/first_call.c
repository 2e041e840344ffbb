/* Threads race to make the library's first call, each with another function, and then a forked
   child calls it. Prints each one's back end and result. */
#define _GNU_SOURCE
#include <pace25519.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 12 };
static pthread_barrier_t start;

typedef struct {
  pthread_t thread;
  int kind;
  const char *backend;
  uint8_t result[32];
} racer;

static void first_call(racer *r) {
  static const uint8_t zeros[64];
  pace25519_signer signer;
  if (r->kind == 0) pace25519_signer_from_seed(&signer, r->result, zeros);
  if (r->kind == 1) pace25519_x25519_public(r->result, zeros);
  if (r->kind == 2) r->result[0] = !pace25519_verify(zeros, zeros, NULL, 0, PACE25519_ZIP215);
  r->backend = pace25519_backend();
}

static void *race(void *r) {
  pthread_barrier_wait(&start);
  first_call(r);
  return NULL;
}

static void show(const racer *r) {
  printf("%s ", r->backend);
  for (int i = 0; i < 32; i++) printf("%02x", r->result[i]);
  putchar('\n');
  fflush(stdout);
}

int main(void) {
  static racer racers[THREADS], child;
  int status = pthread_barrier_init(&start, NULL, THREADS);

  for (int i = 0; i < THREADS; i++) {
    racers[i].kind = i % 3;
    if (pthread_create(&racers[i].thread, NULL, race, &racers[i])) return 1;
  }
  for (int i = 0; i < THREADS; i++)
    status |= pthread_join(racers[i].thread, NULL), show(&racers[i]);
  if (status) return 1;
  if (fork() == 0) {
    first_call(&child), show(&child);
    _exit(0);
  }
  return wait(&status) < 0 || status;
}
