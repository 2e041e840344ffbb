/* The workspace of ge_multi_mult.c, for either of its methods. */
#ifndef PACE25519_GE_SCRATCH_H
#define PACE25519_GE_SCRATCH_H

#include "ge_lanes.h"

typedef lanes ge_scratch;

/* ge_small_tables.c has the multiples from -TABLE_TOP to TABLE_TOP of LANES points at a time. */
enum {
  TABLE_WIDTH = 4,
  TABLE_TOP = 1 << (TABLE_WIDTH - 1),
  TABLE_LENGTH = 2 * TABLE_TOP + 1,
  TABLE_PASSES = SC_BITS / (LANES * TABLE_WIDTH) + 1
};
typedef struct {
  ge_lanes sums[TABLE_PASSES];
  quad_addend multiples[LANES][TABLE_LENGTH];
} small_tables;

/* ge_pippenger.c has the points as addends, a list of terms, and a row of buckets for each absolute
   value of a digit. Row 0 absorbs the zeros. */
#define GE_ADDENDS(terms) (((terms) + LANES - 1) / LANES)
#define GE_BUCKET_ROWS(terms) (1 + (1 << (BUCKET_WIDTH(terms) - 1)))
#define GE_BUCKET_BYTES(terms)                                               \
  (sizeof(ge_lanes_niels) * GE_ADDENDS(terms) + sizeof(uint16_t) * (terms) + \
   sizeof(quad_packed[LANES]) * GE_BUCKET_ROWS(terms))

/* The scratch for many terms also does for fewer, so it is never too small for the tables. */
#define GE_SCRATCH_BYTES(terms)                                                                    \
  ((terms) > TABLE_TERMS && GE_BUCKET_BYTES(terms) > sizeof(small_tables) ? GE_BUCKET_BYTES(terms) \
                                                                          : sizeof(small_tables))
#define GE_SCRATCH_UNITS(terms) (1 + GE_SCRATCH_BYTES(terms) / sizeof(ge_scratch))

#endif
