/* Batch verification, in a workspace that the caller provides. */
#ifndef PACE25519_BATCH_H
#define PACE25519_BATCH_H

#include <stddef.h>

#include "config.h"
#include "ge_multi_mult.h"
#include "signed_message.h"

#define batch_verify_vartime CRYPTO_NAMESPACE(batch_verify_vartime)

/* Where the entries and the randomness come from. */
typedef struct {
  const void *entries;
  /* Sets sm to entry i and returns 1, or returns 0 if it is refused as it is written. */
  unsigned (*read)(signed_message *sm, const void *entries, size_t i);
  /* Fills x with bytes that no attacker can predict and returns 1, or returns 0 if it cannot. */
  unsigned (*draw)(unsigned char *x, size_t size);
  /* For an exact rule, ge_have_order_l_vartime. Otherwise null. */
  unsigned (*have_order_l)(const ge_projective *p, int count);
} batch_source;

/* What was costly to get from an entry, so that nothing is decompressed or hashed twice. */
typedef struct {
  fe minus_x[2]; /* of A and of R */
  sc h;
  size_t index; /* of the entry */
} batch_claim;

typedef unsigned char batch_coefficient[16];

/* For n entries: n claims, n coefficients, BATCH_TERMS(n) terms and BATCH_SCRATCH(n) of scratch. */
typedef struct {
  batch_claim *claims;
  batch_coefficient *z;
  ge_term *terms;
  ge_scratch *scratch;
} batch_space;

#define BATCH_TERMS(n) (2 * (n) + 1)
#define BATCH_SCRATCH(n) GE_SCRATCH_UNITS(BATCH_TERMS(n))

/* How many of the entries that are left to take next. The last two chunks' worth is halved, so that
   no chunk is left too small to pay. */
static inline size_t batch_next_chunk(unsigned long long left) {
  return left >= 2ULL * BATCH_CHUNK ? BATCH_CHUNK : (size_t)(left > BATCH_CHUNK ? left / 2 : left);
}

/* valid[i] = what verify_vartime says of entry first + i, for i below n <= BATCH_CHUNK. */
void batch_verify_vartime(unsigned char valid[], const batch_source *source, size_t first, size_t n,
                          const batch_space *space);

#endif
