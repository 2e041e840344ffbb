/* Makes calls under Valgrind or the tool's tracer, which report each branch and address that
   depends on a secret. Randomness is secret, and so are the buffers that the tool names.

   Usage: secrets [--traced] (FUNCTION LENGTH BUFFERS)...
   BUFFERS holds i for the input, k for the key and o for what the output starts as. With s, the
   status may depend on them, like any output.
   Link with --wrap=randombytes. */
#include <string.h>

#include "fail.h"
#include "marks.h"
#include "operation.h"

enum { ROOM = CHECKSUM_BYTES + SPARE_BYTES, MOST_CALLS = 16 };

typedef struct {
  unsigned char out[ROOM], in[ROOM], key[ROOM];
  const function *f;
  arguments a;
  const char *secret;
} call;

static const follower *following; /* null until all calls are prepared */

void __real_randombytes(unsigned char *x, unsigned long long size);

void __wrap_randombytes(unsigned char *x, unsigned long long size) {
  __real_randombytes(x, size);
  if (following) following->mark_secret(x, size);
}

/* The report names this function if the status depends on a secret. */
__attribute__((noinline)) static void the_return_value(int status) {
  if (status) fail("a call returns failure on valid input");
}

static void prepare(call *c, char **words) {
  const size_t length = strtoul(words[1], NULL, 10);

  if (length > CHECKSUM_BYTES) fail("the message is too long");
  c->f = find_function(words[0]);
  c->a = (arguments){.out = c->out, .in = c->in, .key = c->key, .in_length = length};
  c->secret = words[2];
  c->f->prepare(&c->a);
}

static void run(call *c) {
  if (strchr(c->secret, 'i')) following->mark_secret(c->in, ROOM);
  if (strchr(c->secret, 'k')) following->mark_secret(c->key, ROOM);
  if (strchr(c->secret, 'o')) following->mark_secret(c->out, ROOM);

  const int status = c->f->call(&c->a);
  if (!strchr(c->secret, 's')) the_return_value(status);
  /* Silence means something only if the secrets were followed all the way. The output's value is
     not looked at: Valgrind computes x87 at double precision. */
  if (!following->is_secret(c->out, LONGEST_QUERY))
    fail("the secrets were lost on the way to the output");
}

int main(int argc, char **argv) {
  static call calls[MOST_CALLS];
  const int traced = argc > 1 && !strcmp(argv[1], "--traced");
  const size_t words = (size_t)(argc - 1 - traced), count = words / 3;

  if (count < 1 || count > MOST_CALLS || words % 3)
    fail("usage: secrets [--traced] (FUNCTION LENGTH BUFFERS)..., at most 16 times");
  /* All are prepared first, since the program runs at full speed until the tracer starts. */
  for (size_t i = 0; i < count; i++) prepare(&calls[i], argv + 1 + traced + 3 * i);
  following = traced ? &tracer : &valgrind;
  following->start();
  for (size_t i = 0; i < count; i++) run(&calls[i]);
  return 0;
}
