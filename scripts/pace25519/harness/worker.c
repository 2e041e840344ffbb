/* Runs one implementation for the tool, which sends a request a line and gets an answer a line.
   A process of its own keeps a crash or a hang away from the other contestants.

   Usage: worker COUNTER
   It says "ready" before the first request.

   checksum ROUNDS MAX_LENGTH               ->  the checksum so far, and the count for these rounds
   call FUNCTION LENGTH OUT IN KEY MEMORY   ->  status, output length, memory afterwards
   guard FUNCTION LENGTH AFTER OUT IN KEY   ->  status, output length, OUT afterwards
   load FUNCTION LENGTH ITEMS CALLS         ->  nothing; prepares that many calls
   time FUNCTION LENGTH ITEMS CALLS WARM_UP COLD QUIET
                                            ->  loads, then makes the calls. For each one after the
                                                warm-up: count,lost,clock,wide,clock,wide...
   spin MILLISECONDS                        ->  repeats loaded calls: calls, nanoseconds, slowest
   version                                  ->  that of a peer's library

   In call, MEMORY is hex, and OUT, IN and KEY are offsets into it. In guard they are hex, and each
   has an inaccessible page after it, or before it if AFTER is 0. In time, COLD pauses and empties
   the caches before each call, and a QUIET above 0 is what to wait for first; quiet.h explains
   that, and the other numbers. */
#define _GNU_SOURCE
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "counter.h"
#include "evict.h"
#include "fail.h"
#include "guard.h"
#include "operation.h"
#include "quiet.h"
#include "streams.h"

enum { MAX_CALLS = 256, MAX_WAIT_MICROSECONDS = 20000 };

static FILE *answers;
static uint64_t (*counter)(void);
static char *unread;

static const char *next_word(void) {
  const char *word = strsep(&unread, " \n");
  if (!word) fail("the request is too short");
  return word;
}

static size_t next_number(void) { return strtoul(next_word(), NULL, 10); }

static size_t whole_lines(size_t size) { return (size + 63) / 64 * 64; }

static unsigned char *allocate(size_t size) {
  unsigned char *memory = aligned_alloc(64, whole_lines(size));
  if (!memory) fail("out of memory");
  return memset(memory, 0, size); /* so that no page fault is timed */
}

static void print_hex(const unsigned char *x, size_t size) {
  for (size_t i = 0; i < size; i++) {
    putc_unlocked("0123456789abcdef"[x[i] >> 4], answers);
    putc_unlocked("0123456789abcdef"[x[i] & 15], answers);
  }
}

static int digit(char c) { return c <= '9' ? c - '0' : c - 'a' + 10; }

static void read_hex(unsigned char *x, const char *hex) {
  for (; hex[0] && hex[1]; hex += 2) *x++ = (unsigned char)(16 * digit(hex[0]) + digit(hex[1]));
}

static void answer_checksum(void) {
  const size_t rounds = next_number(), max_length = next_number();
  unsigned char sum[32];

  if (max_length > CHECKSUM_BYTES) fail("the checksum's messages are too long");
  const uint64_t start = counter();
  for (size_t i = 0; i < rounds; i++) {
    if (checksum_round(max_length)) fail("a call returns failure or a wrong length on valid input");
  }
  const uint64_t taken = counter() - start;
  checksum(sum);
  print_hex(sum, sizeof sum);
  fprintf(answers, " %" PRIu64, taken);
}

static void answer_call(void) {
  const function *f = find_function(next_word());
  const size_t length = next_number(), out = next_number(), in = next_number(), key = next_number();
  const char *hex = next_word();
  const size_t size = strlen(hex) / 2;
  unsigned char *memory = allocate(size);

  read_hex(memory, hex);
  arguments a = {.out = memory + out, .in = memory + in, .key = memory + key, .in_length = length};
  const int status = f->call(&a);
  fprintf(answers, "%d %llu ", status, a.out_length);
  print_hex(memory, size);
  free(memory);
}

static void answer_guard(void) {
  const function *f = find_function(next_word());
  const size_t length = next_number(), after = next_number();
  guarded buffer[3];
  size_t size[3];

  for (int i = 0; i < 3; i++) {
    const char *hex = next_word();
    size[i] = strlen(hex) / 2;
    buffer[i] = guard_allocate(size[i], after != 0);
    read_hex(buffer[i].bytes, hex);
  }
  arguments a = {
      .out = buffer[0].bytes, .in = buffer[1].bytes, .key = buffer[2].bytes, .in_length = length};
  const int status = f->call(&a);
  fprintf(answers, "%d %llu ", status, a.out_length);
  print_hex(a.out, size[0]);
  for (int i = 0; i < 3; i++) guard_free(buffer[i]);
}

static struct {
  const function *f;
  size_t calls;
  arguments a[MAX_CALLS];
  unsigned char *memory;
} loaded;

/* Each call gets inputs of its own: a branch predictor would learn a repeated one. */
static void answer_load(void) {
  loaded.f = find_function(next_word());
  const size_t length = next_number(), items = next_number(), calls = next_number();
  const size_t room = whole_lines(length + SPARE_BYTES), stride = 2 * room + SPARE_BYTES;

  if (calls == 0 || calls > MAX_CALLS) fail("the request has no calls, or too many");
  free(loaded.memory);
  loaded.memory = allocate(calls * stride);
  loaded.calls = calls;
  for (size_t i = 0; i < calls; i++) {
    unsigned char *at = loaded.memory + i * stride;
    loaded.a[i] = (arguments){.out = at,
                              .in = at + room,
                              .key = at + 2 * room,
                              .in_length = length,
                              .items = items,
                              .position = i};
    loaded.f->prepare(&loaded.a[i]);
    if (peer_prepare) peer_prepare(loaded.f->name, &loaded.a[i]);
  }
}

static void call_loaded(size_t i) {
  if (loaded.f->call(&loaded.a[i])) fail("a timed call returns failure on valid input");
}

static void print_probe(probe p) { fprintf(answers, ",%" PRIu32 ",%" PRIu32, p.clock, p.wide); }

static uint64_t counted_call(size_t i) {
  const uint64_t start = counter();
  watch_resume();
  call_loaded(i);
  watch_pause();
  return counter() - start;
}

/* So that no page fault on a large batch's stack is timed. */
__attribute__((noinline)) static void touch_stack(void) {
  volatile unsigned char pages[1100 * 1024];
  for (size_t at = sizeof pages; at > 0; at -= 1024) pages[at - 1] = 0;
}

/* After a pause, Intel's CPUs throttle vector multiplications for longer than a few short calls
   take, and the scalar probes do not feel it. A warm call must never meet that, and a cold one
   always. */
enum { WARM_UP_NANOSECONDS = 300000, COLD_PAUSE_NANOSECONDS = 1500000 };

/* A pause that empties every cache outlasts a step of the coarse clock, which code may go by. */
__attribute__((noinline)) static void cool_down(void) {
  const uint64_t began = nanoseconds(), step = nanoseconds_by(CLOCK_MONOTONIC_COARSE);
#if defined(__x86_64__)
  /* gcc's -O and -Os leave the vectors' upper halves in use, and the CPU then sees no pause. */
  if (__builtin_cpu_supports("avx")) __asm__ volatile("vzeroupper");
#endif
  while (nanoseconds() - began < COLD_PAUSE_NANOSECONDS) continue;
  while (nanoseconds_by(CLOCK_MONOTONIC_COARSE) == step) continue;
  evict_code_and_tables();
}

/* Whether the calls are too long to be judged by their ends. Only those come without warm-up calls,
   and a few of their items stand in. */
static int warm_up(size_t calls) {
  const uint64_t began = nanoseconds();
  arguments few = loaded.a[0];
  int all_long = 1;

  few.items = few.items < 8 ? few.items : 8;
  do {
    if (calls == 0) (void)loaded.f->call(&few);
    for (size_t i = 0; i < calls; i++) {
      const uint64_t start = nanoseconds();
      counted_call(i);
      all_long &= nanoseconds() - start > INNER_NANOSECONDS;
    }
  } while (nanoseconds() - began < WARM_UP_NANOSECONDS);
  return all_long;
}

/* Nothing is printed between short calls, so that one probe ends a call and begins the next. */
static void time_short_calls(size_t first, int cold) {
  static struct {
    uint64_t count;
    probe before, after;
  } timed[MAX_CALLS];
  probe last = take_probe();

  for (size_t i = first; i < loaded.calls; i++) {
    if (cold) cool_down(), take_probe(), last = take_probe();
    timed[i].before = last;
    timed[i].count = counted_call(i);
    timed[i].after = last = take_probe();
  }
  for (size_t i = first; i < loaded.calls; i++) {
    fprintf(answers, " %" PRIu64 ",0", timed[i].count);
    print_probe(timed[i].before), print_probe(timed[i].after);
  }
}

static void time_long_call(size_t i, int cold) {
  if (cold) cool_down();
  watch_begin(counter);
  take_probe();
  const probe before = take_probe();
  const uint64_t count = counted_call(i);
  const probe after = take_probe();
  const watch *inside = watch_end();

  fprintf(answers, " %" PRIu64 ",%" PRIu64, count > inside->cost ? count - inside->cost : count,
          inside->lost);
  print_probe(before);
  for (size_t j = 0; j < inside->count; j++) print_probe(inside->probes[j]);
  print_probe(after);
}

static void answer_time(void) {
  answer_load();
  const size_t first = next_number(), cold = next_number(), quiet = next_number();
  if (first >= loaded.calls) fail("the request has only warm-up calls");

  if (first == 0) touch_stack();
  const int has_probes = take_probe().clock != 0;
  if (quiet) await_quiet(quiet, MAX_WAIT_MICROSECONDS);
  if (warm_up(first) && has_probes) {
    for (size_t i = first; i < loaded.calls; i++) time_long_call(i, cold != 0);
  } else {
    time_short_calls(first, cold != 0);
  }
}

static void answer_spin(void) {
  const uint64_t window = 1000000 * (uint64_t)next_number(), start = nanoseconds();
  uint64_t now = start, slowest = 0;
  size_t calls = 0;

  if (!loaded.calls) fail("nothing is loaded");
  while (now - start < window) {
    const uint64_t before = now;
    call_loaded(calls++ % loaded.calls);
    now = nanoseconds();
    if (now - before > slowest) slowest = now - before;
  }
  fprintf(answers, "%zu %" PRIu64 " %" PRIu64, calls, now - start, slowest);
}

/* The first priority that is open to programs, so that it runs before an implementation's own. */
__attribute__((constructor(101))) static void leave_nothing_behind(void) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  prctl(PR_SET_PDEATHSIG, SIGKILL); /* even if the tool is killed while a call hangs */
}

int main(int argc, char **argv) {
  char *line = NULL;
  size_t capacity = 0;

  if (argc != 2) fail("usage: worker COUNTER");
  counter = strcmp(argv[1], CYCLES_NAME) == 0 ? cycles : ticks;
  if (counter == cycles && cycles_open()) fail("cannot open the hardware cycle counter");
  /* What an implementation prints must not be taken for an answer. If a constructor has printed,
     the tool finds that before "ready". */
  fflush(stdout);
  answers = fdopen(dup(STDOUT_FILENO), "w");
  if (!answers || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) fail("cannot set up the answer stream");
  fputs("ready\n", answers);
  fflush(answers);

  while (getline(&line, &capacity, stdin) > 0) {
    unread = line;
    const char *request = next_word();
    if (strcmp(request, "checksum") == 0) answer_checksum();
    else if (strcmp(request, "call") == 0) answer_call();
    else if (strcmp(request, "guard") == 0) answer_guard();
    else if (strcmp(request, "time") == 0) answer_time();
    else if (strcmp(request, "load") == 0) answer_load();
    else if (strcmp(request, "spin") == 0) answer_spin();
    else if (strcmp(request, "version") == 0) fputs(peer_version ? peer_version() : "", answers);
    else fail("unknown request");
    if (fputc('\n', answers) == EOF || fflush(answers)) break;
  }
  free(line);
  return 0;
}
