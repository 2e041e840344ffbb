/* Prints the stack that a call's work takes inside the guard, and what the work declares.
   Usage: work_depth (FUNCTION LENGTH)... Link with --wrap=GUARD,--defsym=__wrap_GUARD=measure. */
#include "fail.h"
#include "operation.h"

enum { ROOM = CHECKSUM_BYTES + SPARE_BYTES, PAINTED = 65536, PAINT = 0xa5 };

/* As secret_call and secret_work, whose header needs a namespace. */
typedef struct {
  const void *pointers[4];
  unsigned long long length;
} secret_call;

typedef struct {
  int (*run)(const secret_call *call);
  size_t stack_bytes, most_copied;
} work;

static size_t taken, declared;

__attribute__((noinline)) static void paint(void) {
  volatile unsigned char dead[PAINTED + 1024];
  for (size_t i = 0; i < sizeof dead; i++) dead[i] = PAINT;
}

int measure(const work *w, const secret_call *call) {
  const volatile unsigned char *top = __builtin_frame_address(0);
  paint();
  const int status = w->run(call);
  size_t own = PAINTED;
  while (*(top - own) == PAINT) own--;
  const size_t allowed =
      w->stack_bytes + (call->length < w->most_copied ? (size_t)call->length : w->most_copied);
  /* Of several works in one call, the one with the least to spare. */
  if (!taken || own + declared > taken + allowed) taken = own, declared = allowed;
  return status;
}

int main(int argc, char **argv) {
  static unsigned char out[ROOM], in[ROOM], key[ROOM];
  for (int i = 1; i + 1 < argc; i += 2) {
    const function *f = find_function(argv[i]);
    const size_t length = strtoul(argv[i + 1], NULL, 10);
    arguments a = {.out = out, .in = in, .key = key, .in_length = length};
    f->prepare(&a);
    taken = 0;
    if (f->call(&a)) fail("the call fails");
    printf("%zu %zu\n", taken, declared);
  }
  return 0;
}
