/* Prints the stack that a call's work takes inside the guard, and what the work declares.
   Usage: work_depth (FUNCTION LENGTH)... Link with --wrap=GUARD,--defsym=__wrap_GUARD=measure. */
#include "fail.h"
#include "operation.h"

enum { ROOM = CHECKSUM_BYTES + SPARE_BYTES, PAINTED = 65536, PAINT = 0xa5 };

/* As secret_work, whose header needs a namespace. */
typedef struct {
  int (*run)(const void *call);
  size_t stack_bytes, most_copied;
} work;

static size_t length, taken, declared;

__attribute__((noinline)) static void paint(void) {
  volatile unsigned char dead[PAINTED + 1024];
  for (size_t i = 0; i < sizeof dead; i++) dead[i] = PAINT;
}

int measure(const work *w, const void *call) {
  const volatile unsigned char *top = __builtin_frame_address(0);
  paint();
  const int status = w->run(call);
  for (taken = PAINTED; *(top - taken) == PAINT;) taken--;
  declared = w->stack_bytes + (length < w->most_copied ? length : w->most_copied);
  return status;
}

int main(int argc, char **argv) {
  static unsigned char out[ROOM], in[ROOM], key[ROOM];
  for (int i = 1; i + 1 < argc; i += 2) {
    const function *f = find_function(argv[i]);
    length = strtoul(argv[i + 1], NULL, 10);
    arguments a = {.out = out, .in = in, .key = key, .in_length = length};
    f->prepare(&a);
    taken = 0;
    if (f->call(&a)) fail("the call fails");
    printf("%zu %zu\n", taken, declared);
  }
  return 0;
}
