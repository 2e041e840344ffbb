#ifndef PACE25519_FAIL_H
#define PACE25519_FAIL_H

#include <stdio.h>
#include <stdlib.h>

/* The tool shows the last line as the cause, so what an implementation has printed goes first. */
__attribute__((noreturn)) static inline void fail(const char *cause) {
  fflush(stdout);
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

#endif
