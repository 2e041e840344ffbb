/* Multi-scalar multiplication by Pippenger's bucket method (ge_windows.h).

   For one digit position, each point goes into the bucket that its digit names, and the sum of
   digit * point is then the sum of k * bucket k. For example, 3P - Q + 3R puts P + R in bucket 3
   and -Q in bucket 1. The running sums from the top, B3, B3 + B2 and B3 + B2 + B1, add up to
   3 B3 + 2 B2 + B1.

   The lanes add the same point, each into buckets of its own, so they never conflict.

   Half of a batch's scalars have only 128 bits. So no pass crosses that border, and the passes
   above it, which have fewer points to share the buckets, take narrower digits. */
#include "ge_methods.h"
#include "ge_windows.h"

enum { FIRST_LEVEL_CACHE_BYTES = 32768 };

/* The parts of the scratch. */
typedef struct {
  ge_lanes_niels *addends;
  quad_packed (*buckets)[LANES];
  uint16_t *waiting;
} workspace;

/* Adds one lane of the addends to the bucket that each lane's digit names. */
ALWAYS_INLINE void add_to_buckets_vartime(quad_packed buckets[][LANES], const digits *digit,
                                          const ge_lanes_niels *addends, size_t lane, int empty) {
  quad_packed *chosen[LANES];
  ge_lanes_niels q;
  ge_lanes sum;

  UNROLL
  for (int j = 0; j < LANES; j++) chosen[j] = &buckets[digit->absolute[j]][j];
  ge_lanes_broadcast_niels(&q, addends, lane, &digit->negative);
  if (empty) {
    ge_lanes_from_niels(&sum, &q);
  } else {
    ge_lanes_gather(&sum, chosen);
    ge_lanes_add_niels(&sum, &q, NULL);
  }
  ge_lanes_scatter(chosen, &sum);
}

/* If every bucket that the digits name is empty, marks them as filled and returns 1. */
ALWAYS_INLINE int claim_vartime(unsigned char filled[][LANES], const digits *digit) {
  int any = 0;
  UNROLL
  for (int j = 0; j < LANES; j++) any |= filled[digit->absolute[j]][j];
  if (any) return 0;
  for (int j = 0; j < LANES; j++) filled[digit->absolute[j]][j] = digit->absolute[j] != 0;
  return 1;
}

ALWAYS_INLINE void prefetch_buckets_vartime(quad_packed buckets[][LANES], const digits *digit) {
  UNROLL
  for (int j = 0; j < LANES; j++) {
    const char *bucket = (const char *)&buckets[digit->absolute[j]][j];
    UNROLL
    for (size_t at = 0; at < sizeof(quad_packed); at += 64) __builtin_prefetch(bucket + at);
  }
}

/* r = the sum of k * bucket k. The running sum is made an addend once, and then added twice. */
static void sum_buckets(ge_lanes *r, quad_packed buckets[][LANES], int top) {
  ge_lanes_addend addend;
  ge_lanes running;

  for (int k = top; k > 0; k--) {
    quad_packed *row[LANES];
    quad_addresses(row, buckets[k]);
    ge_lanes_gather(&running, row);
    if (k < top) ge_lanes_add_addend(&running, &addend);
    ge_lanes_to_addend(&addend, &running);
    if (k < top) ge_lanes_add_addend(r, &addend);
    else *r = running;
  }
}

/* Lane j of r = the sum of digit * point, for the digit at bit at + j * width. */
static void sum_digits_vartime(ge_lanes *r, const ge_term *terms, const workspace *w, size_t count,
                               int at, int width) {
  unsigned char filled[GE_BUCKET_ROWS(GE_MAX_TERMS)][LANES] = {{0}};
  const int top = 1 << (width - 1);
  const int outgrows_cache = top * sizeof *w->buckets > FIRST_LEVEL_CACHE_BYTES;
  size_t waiting = 0;
  digits digit, next;

  for (int k = 0; k <= top; k++) {
    for (int j = 0; j < LANES; j++) w->buckets[k][j] = quad_neutral;
  }
  /* A point whose buckets are all empty needs no addition, so such points go first. The buckets
     fill up, so after some tries it no longer pays to look. */
  int tries = 16 * top / LANES;
  for (size_t i = 0; i < count; i++) {
    booth_digits(&digit, &terms[i].scalar, at, width);
    if (lanes_are_zero(&digit.absolute)) continue;
    if (tries-- > 0 && claim_vartime(filled, &digit))
      add_to_buckets_vartime(w->buckets, &digit, &w->addends[i / LANES], i % LANES, 1);
    else w->waiting[waiting++] = (uint16_t)i;
  }
  /* The digits are taken a turn early, so that their buckets reach the cache during an addition. */
  if (waiting) booth_digits(&next, &terms[w->waiting[0]].scalar, at, width);
  for (size_t k = 0; k < waiting; k++) {
    const size_t i = w->waiting[k], upcoming = w->waiting[k + 1 < waiting ? k + 1 : k];
    digit = next;
    __asm__("" : "+m"(digit)); /* or gcc takes each lane out of a register, which is slower */
    booth_digits(&next, &terms[upcoming].scalar, at, width);
    if (outgrows_cache) prefetch_buckets_vartime(w->buckets, &next);
    add_to_buckets_vartime(w->buckets, &digit, &w->addends[i / LANES], i % LANES, 0);
  }

  sum_buckets(r, w->buckets, top);
}

/* Joins the half of the scalars that begins at bit `low`, in which `active` of them have digits. */
static void join_half_vartime(quad *total, const ge_term *terms, const workspace *w, size_t count,
                              size_t active, int low) {
  int left = HALF_WIDTHS;
  for (int passes = BUCKET_PASSES(active); passes > 0; passes--) {
    const int width = left / passes;
    ge_lanes sums;
    left -= width;
    sum_digits_vartime(&sums, terms, w, count, low + LANES * left, width);
    ge_windows_join(total, &sums, width);
  }
}

void ge_pippenger_vartime(quad *total, const ge_term *terms, size_t count, ge_scratch *scratch) {
  size_t long_terms = 0;
  workspace w;

  w.addends = (void *)scratch;
  w.buckets = (void *)(w.addends + GE_ADDENDS(count));
  w.waiting = (void *)(w.buckets + GE_BUCKET_ROWS(count));
  for (size_t i = 0; i < count; i += LANES)
    niels_of_terms(&w.addends[i / LANES], terms + i, count - i);

  for (size_t i = 0; i < count; i++)
    long_terms += (terms[i].scalar.word[2] | terms[i].scalar.word[3]) != 0;
  join_half_vartime(total, terms, &w, count, long_terms, HALF_BITS);
  join_half_vartime(total, terms, &w, count, count, 0);
}
