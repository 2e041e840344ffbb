/* Tells a lone call from calls in a row. After a pause, Intel's CPUs run at a quarter of their
   speed while their vector multipliers wake, so scalar code finishes a lone call sooner. */
#ifndef PACE25519_PACE_H
#define PACE25519_PACE_H

#define call_is_lone pace25519_internal_call_is_lone

/* Counts a call of this thread. Returns 0 if it is at least the fourth in quick succession, and
   else
   1. That depends only on when the thread made its calls. */
unsigned call_is_lone(void);

#endif
