/* Signs a message in which one byte changes, and prints how many signatures were of the old
   message, of the new one, refused with zeros, or anything else.

   The byte changes at the call's first memcpy, then at its second, and so on. With --thread,
   another thread keeps changing it instead.

   Usage: changing [--thread] (LENGTH PLACE)... Link with --wrap=memcpy. */
#include <pthread.h>
#include <string.h>

#include "fail.h"
#include "operation.h"

enum { ROOM = 65536 + SPARE_BYTES, RACES = 40, MOST_RACES = 4000 };
enum { OLD, NEW, REFUSED, OTHER, KINDS };

static unsigned char out[ROOM], in[ROOM], key[ROOM], steady[2][ROOM];
static volatile unsigned char *byte;
static volatile long copies_left;
static volatile int racing;
static const function *sign;
static arguments a;
static size_t counts[KINDS];

void *__real_memcpy(void *to, const void *from, size_t size);

void *__wrap_memcpy(void *to, const void *from, size_t size) {
  if (copies_left && --copies_left == 0) *byte ^= 1;
  return __real_memcpy(to, from, size);
}

static void *keep_changing(void *unused) {
  while (racing) *byte ^= 1;
  return unused;
}

static int sign_afresh(void) {
  memset(out, 0xa5, 64 + a.in_length);
  return sign->call(&a);
}

static void sign_and_count(void) {
  static const unsigned char zeros[64];
  const int status = sign_afresh();
  int kind = status == -1 && memcmp(out, zeros, 64) == 0 ? REFUSED : OTHER;
  for (int k = OLD; k <= NEW; k++) {
    if (status == 0 && memcmp(out, steady[k], 64 + a.in_length) == 0) kind = k;
  }
  counts[kind]++;
}

static void change_at_each_copy(void) {
  const unsigned char original = *byte;
  for (long n = 1; !copies_left; n++) {
    *byte = original, copies_left = n;
    sign_and_count();
  }
  copies_left = 0;
}

/* On a busy machine, the writer may get no turn for a while. */
static void race(void) {
  pthread_t writer;
  racing = 1;
  if (pthread_create(&writer, NULL, keep_changing, NULL)) fail("no thread");
  for (int i = 0; i < MOST_RACES && counts[REFUSED] + counts[OTHER] < RACES; i++) sign_and_count();
  racing = 0;
  pthread_join(writer, NULL);
}

int main(int argc, char **argv) {
  const int threaded = argc > 1 && strcmp(argv[1], "--thread") == 0;

  sign = find_function("sign");
  for (int i = 1 + threaded; i + 1 < argc; i += 2) {
    a = (arguments){.out = out, .in = in, .key = key, .in_length = strtoul(argv[i], NULL, 10)};
    byte = in + strtoul(argv[i + 1], NULL, 10);
    sign->prepare(&a);
    for (int k = OLD; k <= NEW; k++, *byte ^= 1) {
      if (sign_afresh()) fail("a steady message is refused");
      memcpy(steady[k], out, ROOM);
    }
    memset(counts, 0, sizeof counts);
    (threaded ? race : change_at_each_copy)();
    printf("%zu %zu %zu %zu\n", counts[OLD], counts[NEW], counts[REFUSED], counts[OTHER]);
  }
  return 0;
}
