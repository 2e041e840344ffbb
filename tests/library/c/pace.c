/* Prints 1 for each call that counts as lone, and else 0, given their times in milliseconds. */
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
  for (int i = 1; i < count; i++) {
    milliseconds = strtoll(words[i], NULL, 10);
    printf("%u", call_is_lone());
  }
  return 0;
}
