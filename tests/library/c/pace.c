/* Prints the pace of each call, given its job and its time in milliseconds. */
#define _GNU_SOURCE
#include "pace.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long long milliseconds;

int clock_gettime(clockid_t clock, struct timespec *now) {
  *now = (struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000};
  return (void)clock, 0;
}

int main(int count, char **words) {
  for (int i = 1; i + 1 < count; i += 2) {
    milliseconds = strtoll(words[i + 1], NULL, 10);
    printf("%u", pace_of_call((paced_job)strtol(words[i], NULL, 10)));
  }
  return 0;
}
