#define _GNU_SOURCE
#include "quiet.h"

#include <signal.h>
#include <time.h>

#include "counter.h"
#include "fail.h"

#if defined(__x86_64__)

/* In assembly down to the loop and its alignment, so that every compiler builds the same probe.
   The label has a name because clang reads 1b as a binary number in Intel syntax. */
#define LOOP(repeats, body) \
  ".p2align 6\n.Lturn%=:\n.rept " #repeats "\n" body ".endr\ndec %[turns]\njnz .Lturn%="
#define STEP(instruction, x) instruction " {%[y], %[" #x "]|%[" #x "], %[y]}\n"

__attribute__((noinline)) static void multiply(unsigned long turns) {
  unsigned long x = 3;
  __asm__ volatile(LOOP(20, STEP("imul", x))
                   : [x] "+&a"(x), [turns] "+&D"(turns)
                   : [y] "S"(5UL)
                   : "cc");
}

/* Five instructions a cycle is all or most of what a core's front end can deliver, and a sibling
   thread takes half of that. The additions take a register, since newer cores fold constants. The
   loop is short, and its branch lies within 32 bytes: on Skylake any other has two speeds. */
__attribute__((noinline)) static void fill_front_end(unsigned long turns) {
  unsigned long a = 0, b = 0, c = 0;
  __asm__ volatile(LOOP(8, STEP("add", a) STEP("add", b) "nop\n" STEP("add", c) "nop\n")
                   : [a] "+&a"(a), [b] "+&c"(b), [c] "+&d"(c), [turns] "+&D"(turns)
                   : [y] "S"(5UL)
                   : "cc");
}

static uint64_t timed(void (*loop)(unsigned long), unsigned long turns) {
  loop(4); /* back into the caches, from which the timed call may have driven it */
  const uint64_t start = ticks();
  loop(turns);
  return ticks() - start;
}

/* The cost of the readings and of leaving the loop: what is left when the turns are taken out. */
static uint64_t overhead(void) {
  enum { TRIES = 256, FEW = 2, MANY = 12 };
  uint64_t few = UINT64_MAX, many = UINT64_MAX;
  /* Sums, since some counters move in steps of tens of ticks. */
  for (int i = 0; i < TRIES; i += 8) {
    uint64_t sum[2] = {0, 0};
    for (int j = 0; j < 8; j++) sum[0] += timed(multiply, FEW), sum[1] += timed(multiply, MANY);
    if (sum[0] < few) few = sum[0];
    if (sum[1] < many) many = sum[1];
  }
  return few * MANY > many * FEW ? (few * MANY - many * FEW) / (MANY - FEW) / 8 : 0;
}

static uint32_t net(uint64_t taken) {
  static uint64_t fixed = UINT64_MAX;
  if (fixed == UINT64_MAX) fixed = overhead();
  return taken <= fixed ? 0 : taken - fixed < UINT32_MAX ? (uint32_t)(taken - fixed) : UINT32_MAX;
}

probe take_probe(void) {
  const uint64_t wide = timed(fill_front_end, 500), clock = timed(multiply, 100);
  return (probe){net(clock), net(wide)};
}

#else

probe take_probe(void) { return (probe){0, 0}; }

#endif

void await_quiet(uint64_t thousandths, uint64_t microseconds) {
  const uint64_t start = nanoseconds();
  for (int streak = 0; streak < 3 && nanoseconds() - start < 1000 * microseconds;) {
    const probe p = take_probe();
    streak = 1000 * (uint64_t)p.wide <= thousandths * p.clock ? streak + 1 : 0;
  }
}

static watch seen;
static timer_t timer;
static uint64_t (*read_counter)(void);
static uint64_t began, cpu_began, last_signal, late, delivery;
static volatile sig_atomic_t probing;
static volatile uint64_t signals, spent;

static uint64_t cpu_nanoseconds(void) { return nanoseconds_by(CLOCK_THREAD_CPUTIME_ID); }

/* The kernel's accounts miss the time that a hypervisor takes. That makes a signal late. */
static void note_lateness(void) {
  const uint64_t now = nanoseconds(), gap = now - last_signal;
  if (gap > INNER_NANOSECONDS + INNER_NANOSECONDS / 8) late += gap - INNER_NANOSECONDS;
  last_signal = now;
}

static void on_timer(int number) {
  (void)number;
  if (!probing) return;
  const uint64_t start = read_counter();
  note_lateness();
  if (seen.count < MAX_INNER_PROBES) seen.probes[seen.count++] = take_probe();
  signals++, spent += read_counter() - start;
}

static void set_timer(long interval) {
  const struct itimerspec setting = {{0, interval}, {0, interval}};
  if (timer_settime(timer, 0, &setting, NULL)) fail("cannot set a timer");
}

/* The least that a signal adds to the counter outside its handler, seen from a loop of readings. */
static uint64_t cost_of_delivery(void) {
  uint64_t least = UINT64_MAX;
  set_timer(INNER_NANOSECONDS / 4);
  watch_resume();
  for (uint64_t handled = 0, inside = 0, older = read_counter(), old = older; handled < 12;) {
    const uint64_t count = signals, own = spent - inside, now = read_counter();
    if (count == handled + 1 && now - older > own && now - older - own < least)
      least = now - older - own;
    handled = count, inside += own, older = old, old = now;
  }
  watch_pause();
  return least == UINT64_MAX ? 0 : least;
}

void watch_begin(uint64_t (*counter)(void)) {
  if (!read_counter) {
    const struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    if (sigaction(SIGUSR1, &action, NULL) || timer_create(CLOCK_MONOTONIC, &event, &timer))
      fail("cannot make a timer");
    read_counter = counter;
    delivery = cost_of_delivery();
  }
  seen.count = 0, signals = 0, spent = 0, late = 0;
  set_timer(INNER_NANOSECONDS);
  cpu_began = cpu_nanoseconds();
  began = last_signal = nanoseconds();
}

void watch_resume(void) { probing = 1; }
void watch_pause(void) { probing = 0; }

const watch *watch_end(void) {
  note_lateness();
  const uint64_t passed = last_signal - began + 1, ours = cpu_nanoseconds() - cpu_began;
  const uint64_t preempted = passed > ours ? passed - ours : 0;
  set_timer(0);
  seen.cost = spent + signals * delivery;
  seen.lost = 1000 * (late > preempted ? late : preempted) / passed;
  return &seen;
}
