/* Each call earns a millisecond of credit, and passing time uses it up. The time comes from Linux's
   coarse clock, which needs neither a system call nor the time-stamp counter. It moves in steps of
   1 to 10 ms, so the credit must be able to last through one step. */
#define _GNU_SOURCE
#include "pace.h"

#include <stdint.h>
#include <time.h>

enum { WAKING_CREDIT = 3, MOST_CREDIT = WAKING_CREDIT + 10, SLOT_BITS = 5 };

/* Threads that share a slot only misjudge their pace. Thread-local storage would be exact, but in a
   library that dlopen loaded, its first use can end the program for lack of memory. */
static struct slot {
  uint32_t paid_until, last_call[PACED_JOBS]; /* in milliseconds */
} __attribute__((aligned(64))) slots[1 << SLOT_BITS];

static uint32_t milliseconds(void) {
  struct timespec now = {0};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  const uint32_t result = (uint32_t)now.tv_sec * 1000 + (uint32_t)now.tv_nsec / 1000000;
  /* A search of the stack for secrets would take the time for one. */
  *(volatile struct timespec *)&now = (struct timespec){0};
  return result;
}

unsigned pace_of_call(paced_job job) {
  /* Threads' stacks lie at least 64 KiB apart. To ask the C library would touch a cold page. */
  const uint64_t thread = (uintptr_t)__builtin_frame_address(0) >> 16;
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  struct slot *slot = &slots[thread * golden_ratio >> (64 - SLOT_BITS)];
  uint32_t *paid_until = &slot->paid_until, *last_call = &slot->last_call[job];
  const uint32_t now = milliseconds(), left = __atomic_load_n(paid_until, __ATOMIC_RELAXED) - now;
  const uint32_t credit = left <= MOST_CREDIT ? left : 0; /* else it has run out, and wrapped */
  const int cold = __atomic_load_n(last_call, __ATOMIC_RELAXED) != now;

  if (credit < MOST_CREDIT) __atomic_store_n(paid_until, now + credit + 1, __ATOMIC_RELAXED);
  if (cold) __atomic_store_n(last_call, now, __ATOMIC_RELAXED);
  return (credit < WAKING_CREDIT ? PACE_LONE : 0U) | (cold ? PACE_COLD : 0U);
}
