#define _GNU_SOURCE
#include "counter.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "fail.h"

static int cycles_file = -1;

static int read_cycles(uint64_t *count) {
  return read(cycles_file, count, sizeof *count) == (ssize_t)sizeof *count;
}

/* The kernel's first perf_event_attr, which it accepts for ever. Spelled out here because a C
   library such as musl comes without the kernel's headers. Type and config 0 are core cycles. */
typedef struct {
  uint32_t type, size;
  uint64_t config, sample_period, sample_type, read_format;
  uint64_t disabled : 1, inherit : 1, pinned : 1, exclusive : 1;
  uint64_t exclude_user : 1, exclude_kernel : 1, exclude_hv : 1, other_flags : 57;
  uint64_t unused[2];
} event_request;

int cycles_open(void) {
  /* Pinned: a counter that the kernel time-shares would give extrapolations. */
  event_request event = {.size = sizeof event, .pinned = 1, .exclude_kernel = 1, .exclude_hv = 1};
  uint64_t before = 0, after = 0;

  cycles_file = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
  if (cycles_file < 0) return errno;
  /* Some hypervisors, and the other kind of core in a hybrid CPU, open a counter that stands still.
   */
  return read_cycles(&before) && read_cycles(&after) && after > before ? 0 : ENODATA;
}

uint64_t cycles(void) {
  uint64_t count = 0;
  if (!read_cycles(&count)) fail("the kernel took the hardware cycle counter away");
  return count;
}

uint64_t nanoseconds_by(int clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t nanoseconds(void) { return nanoseconds_by(CLOCK_MONOTONIC_RAW); }

/* The barriers keep the timed code from overlapping the reading. */
#if defined(__x86_64__)

const char ticks_name[] = "amd64-tsc";

uint64_t ticks(void) {
  uint32_t low, high;
  __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
  return (uint64_t)high << 32 | low;
}

#elif defined(__aarch64__)

const char ticks_name[] = "arm64-vct";

uint64_t ticks(void) {
  uint64_t count;
  __asm__ volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(count) : : "memory");
  return count;
}

#else

const char ticks_name[] = "default-monotonic";

uint64_t ticks(void) { return nanoseconds(); }

#endif
