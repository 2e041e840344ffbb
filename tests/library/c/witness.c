/* Linked into a provider with --wrap. It adds a line to the file $WITNESS for each call. */
#include <pace25519.h>
#include <stdio.h>
#include <stdlib.h>

static void note(const char *name) {
  const char *path = getenv("WITNESS");
  FILE *file = path ? fopen(path, "a") : NULL;
  if (file) fprintf(file, "%s\n", name), fclose(file);
}

#define WATCH(name, parameters, arguments) \
  int __real_pace25519_##name parameters;  \
  int __wrap_pace25519_##name parameters { return note(#name), __real_pace25519_##name arguments; }

WATCH(sign, (void *out, const void *signer, const void *m, size_t n), (out, signer, m, n))
WATCH(verify, (const void *s, const void *a, const void *m, size_t n, int rule), (s, a, m, n, rule))
WATCH(x25519, (void *out, const void *secret, const void *point), (out, secret, point))
