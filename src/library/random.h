/* Randomness from the kernel. The library keeps none of its own, so a fork cannot repeat any. */
#ifndef PACE25519_RANDOM_H
#define PACE25519_RANDOM_H

#include <stddef.h>

#define system_random pace25519_internal_system_random

/* Linux's flags: whether to wait until it has gathered enough entropy. */
enum { RANDOM_WAITING, RANDOM_NOT_WAITING };

/* Fills x and returns 1, or returns 0 with errno set. */
unsigned system_random(unsigned char *x, size_t size, unsigned flags);

#endif
