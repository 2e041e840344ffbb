/* Fixed-base multiplication by combs, in which each entry is looked up during the addition of the
   entry before it. */
#include "ge_comb_digits.h"

#define ge_comb_step CRYPTO_NAMESPACE(ge_comb_step)

typedef struct {
  ge_half_niels point;
  uint64_t next_teeth;
} comb_reading;

/* From the back end: p += q's point, which then becomes ge_comb_lookup(comb, q's next_teeth). */
void ge_comb_step(ge_extensible *p, comb_reading *q, const ge_entry comb[COMB_ENTRIES]);

/* The top digit is the first comb's alone. Then every comb has one for each doubling. */
_Static_assert(COMB_STEPS % COMBS == 1, "only the first comb has a wider spacing");

/* After a pause, the CPU would fetch a long routine from the outer caches a few lines at a time. */
static inline void prefetch_code(uintptr_t start, size_t about_its_bytes) {
  _Pragma("GCC unroll 4") for (size_t i = 0; i < about_its_bytes; i += 64)
      __builtin_prefetch((const char *)start + i, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

void ge_base_mult(ge_projective *r, const sc *a) {
  enum { LAST = COMB_STEPS - 1, SPACING = COMB_STEPS / COMBS };
  uint64_t block[COMBS];
  ge_extensible sum;
  comb_reading q;

  prefetch_code((uintptr_t)ge_extensible_double, 3072);
  prefetch_code((uintptr_t)ge_comb_step, 6144);
  comb_recode(block, a);
  ge_comb_lookup(&q.point, ge_base_combs.entry[0], comb_teeth(block, 0, SPACING));
  comb_start(&sum, &q.point);
  ge_comb_lookup(&q.point, ge_base_combs.entry[0], comb_teeth(block, 0, SPACING - 1));
  prefetch_code((uintptr_t)fe_invert, 6144); /* which every caller needs next */
  for (unsigned step = 1, comb = 0, shift = SPACING - 1; step < LAST; step++) {
    if (comb == 0) ge_extensible_double(&sum);
    if (++comb == COMBS) comb = 0, shift--;
    q.next_teeth = comb_teeth(block, comb, shift);
    ge_comb_step(&sum, &q, ge_base_combs.entry[comb]);
  }
  ge_comb_step(&sum, &q, ge_base_combs.entry[0]); /* a lone call has this code in the cache */
  *r = sum.xyz;
}
