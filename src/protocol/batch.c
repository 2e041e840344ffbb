/* Batch verification, the paper's section 5.

   Call E_i = S_i B - R_i - H_i A_i the error of signature i. The signature is valid when its error
   has small order. To test all at once, we draw a random 128-bit z_i for each, and test that the
   sum of z_i E_i has small order. The paper tests for a sum of zero instead. With that test, a
   signature whose error is small but not zero would pass or fail by chance.

   If the sum fails, we look for the bad signatures in three ways.
   1. A long run of signatures is cut in two. Only one half is summed again, because subtracting
      that from the whole gives the other half's sum.
   2. In a short run, Law and Matt's method finds a single bad signature with one more sum. Number
      the signatures 1, 2, 3 and so on, and multiply each z_i by its number. If only signature k is
      bad, the new sum is k times the old one, which reveals k.
   3. Whatever is still unsettled is verified singly.
   A signature is refused only when it fails a verification of its own.

   An exact rule needs errors of zero, and a random sum would miss one of order 2 half the time. So
   each error is first shown to have no small-order part, which takes two exponentiations.

   A sum that fails is wasted time. Each sum is therefore paid for from a budget, so that no batch
   takes more than 1.5 times as long as verifying its signatures one by one. */
#include "batch.h"

#include "curve_constants.h"
#include "sc_words.h"
#include "verify.h"

/* Runs of this length are searched. Shorter ones cost less singly, and longer ones are halved.
   Of a run that is too long to number, the search numbers the second half. */
enum { SHORTEST_RUN = 16, MOST_NUMBERED = 2 * SHORTEST_RUN, LONGEST_RUN = 2 * MOST_NUMBERED };
/* Times in percent of one single verification, like those of config.h. The limit leaves a margin
   for their errors. */
enum { MOST_COST = 140, EQUATION_COST = 80, ORDER_TEST_COST = DECODE_COST + 3 };

enum { INVALID, VALID, UNSETTLED };

typedef struct {
  const batch_source *source;
  size_t first;
  batch_space space;
  unsigned char *verdicts; /* by entry */
  size_t budget; /* what is left for sums, if every unsettled signature is then verified singly */
} batch;

/* Consecutive claims. */
typedef struct {
  size_t start, count;
} run;

static unsigned read_entry(signed_message *sm, const batch *b, size_t index) {
  return b->source->read(sm, b->source->entries, b->first + index);
}

/* S, -A and -R, or with `negated` S, A and R. */
static void expand(sc *s, ge_extended *minus_a, ge_extended *minus_r, const batch *b,
                   const batch_claim *claim, unsigned negated) {
  signed_message sm;
  fe x[2];
  read_entry(&sm, b, claim->index);
  verify_read_s(s, &sm);
  for (int k = 0; negated && k < 2; k++) fe_negate(&x[k], &claim->minus_x[k]);
  ge_from_x_and_encoding(minus_a, negated ? &x[0] : &claim->minus_x[0], sm.a);
  ge_from_x_and_encoding(minus_r, negated ? &x[1] : &claim->minus_x[1], sm.r);
}

static unsigned holds_alone_vartime(const batch *b, size_t i) {
  const batch_claim *claim = &b->space.claims[i];
  unsigned char *verdict = &b->verdicts[claim->index];
  if (*verdict == UNSETTLED) {
    ge_extended minus_ar[2];
    sc s;
    const unsigned exact = b->source->have_order_l != NULL;
    expand(&s, &minus_ar[0], &minus_ar[1], b, claim, 0);
    *verdict = verify_equation_vartime(&s, &claim->h, minus_ar, exact) ? VALID : INVALID;
  }
  return *verdict;
}

static void settle_singly_vartime(const batch *b, run r) {
  for (size_t i = 0; i < r.count; i++) holds_alone_vartime(b, r.start + i);
}

static void accept_unsettled(batch *b, run r) {
  for (size_t i = 0; i < r.count; i++) {
    unsigned char *verdict = &b->verdicts[b->space.claims[r.start + i].index];
    if (*verdict == UNSETTLED) *verdict = VALID, b->budget += EQUATION_COST;
  }
}

/* Sets z to the size of a coefficient, and returns 1 if it is negative. Read with a sign, it needs
   no signed digit beyond its 128 bits. */
static unsigned read_coefficient_vartime(sc *z, const batch_coefficient coefficient) {
  const unsigned negative = coefficient[sizeof(batch_coefficient) - 1] >> 7;
  unsigned char bytes[32];
  memset(bytes, negative ? 0xff : 0, sizeof bytes);
  memcpy(bytes, coefficient, sizeof(batch_coefficient));
  load_words(z->word, bytes, sizeof bytes);
  if (negative) sub_words(z->word, sc_zero.word, z->word);
  return negative;
}

/* The sum of z_i E_i, or if `numbered` of i z_i E_i, with i counted from 1 in the run. */
static void sum_errors_vartime(ge_completed *sum, const batch *b, run r, int numbered) {
  ge_term *terms = b->space.terms, *base = &terms[2 * r.count];
  /* The sums of |z_i| S_i over the positive z_i and over the negative. */
  sc of_base[2] = {{{0}}, {{0}}}, minus_one;

  for (size_t i = 0; i < r.count; i++) {
    const batch_claim *claim = &b->space.claims[r.start + i];
    ge_term *of_a = &terms[2 * i], *of_r = of_a + 1;
    const sc number = {{(sc_word)i + 1}};
    sc s, *z = &of_r->scalar;

    const unsigned negative = read_coefficient_vartime(z, b->space.z[r.start + i]);
    if (numbered) sc_mul_add(z, z, &number, &sc_zero);
    expand(&s, &of_a->point, &of_r->point, b, claim, negative);
    sc_mul_add(&of_a->scalar, z, &claim->h, &sc_zero);
    sc_mul_add(&of_base[negative], z, &s, &of_base[negative]);
  }
  *base = (ge_term){sc_zero, {{curve_base_x, curve_base_y, fe_one}, curve_base_xy}};
  minus_one = sc_order;
  minus_one.word[0]--;
  sc_mul_add(&base->scalar, &of_base[1], &minus_one, &of_base[0]);
  ge_multi_mult_vartime(sum, terms, BATCH_TERMS(r.count), b->space.scratch);
}

/* p -= q */
static void subtract(ge_completed *p, const ge_completed *q) {
  ge_extended left, right;
  ge_to_extended(&left, p);
  ge_to_extended(&right, q);
  ge_negate(&right);
  ge_add(p, &left, &right);
}

/* If `sum` has just one forgery and that is in the numbered run, refuses it and returns 1. */
static unsigned find_lone_forgery_vartime(const batch *b, run r, ge_completed numbered,
                                          const ge_completed *sum) {
  for (size_t k = 0; k < r.count; k++) {
    subtract(&numbered, sum);
    if (ge_has_small_order(&numbered)) {
      holds_alone_vartime(b, r.start + k);
      return 1;
    }
  }
  return 0;
}

static size_t sum_cost(size_t count) { return SUM_COST + count * SUM_COST_EACH; }

/* Pays for a sum and returns 1, or returns 0 if that would overdraw the budget or save nothing. */
static unsigned afford(batch *b, size_t count) {
  if (sum_cost(count) > b->budget || sum_cost(count) >= count * EQUATION_COST) return 0;
  b->budget -= sum_cost(count);
  return 1;
}

static void settle_vartime(batch *b, run r, ge_completed *sum);

/* NOLINTBEGIN(misc-no-recursion): the halving bounds the depth. */

/* Settles the run, and takes its part out of a sum. */
static void take_out_vartime(batch *b, run r, ge_completed *sum) {
  ge_completed own;
  sum_errors_vartime(&own, b, r, 0);
  subtract(sum, &own);
  settle_vartime(b, r, &own);
}

/* For the failing sum of both runs. Only the right one is numbered. */
static void search_vartime(batch *b, run left, run right, ge_completed *sum) {
  ge_completed numbered;

  sum_errors_vartime(&numbered, b, right, 1);
  if (left.count && ge_has_small_order(&numbered)) {
    accept_unsettled(b, right);
    settle_vartime(b, left, sum);
    return;
  }
  unsigned found = find_lone_forgery_vartime(b, right, numbered, sum);
  if (!found && left.count && afford(b, left.count)) {
    take_out_vartime(b, left, sum);
    found = find_lone_forgery_vartime(b, right, numbered, sum);
  }
  const run both = {left.start, left.count + right.count};
  if (found) {
    accept_unsettled(b, both);
  } else {
    settle_singly_vartime(b, both);
  }
}

/* Given the run's sum, which it overwrites. */
static void settle_vartime(batch *b, run r, ge_completed *sum) {
  const run left = {r.start, r.count > MOST_NUMBERED ? r.count / 2 : 0};
  const run right = {r.start + left.count, r.count - left.count};

  if (ge_has_small_order(sum)) {
    accept_unsettled(b, r);
  } else if (r.count > LONGEST_RUN && afford(b, left.count)) {
    take_out_vartime(b, left, sum);
    settle_vartime(b, right, sum);
  } else if (afford(b, right.count)) {
    search_vartime(b, left, right, sum);
  } else {
    settle_singly_vartime(b, r);
  }
}
/* NOLINTEND(misc-no-recursion) */

/* The claim of a point, in the order of decoding. */
static batch_claim *claim_at(const batch *b, size_t place, size_t count) {
  return &b->space.claims[place < count ? place : place - count];
}

/* Takes every A and then every R, so that the groups are full, and an R is spared if its A is known
   to have failed. A claim whose point does not decode becomes INVALID. */
OWN_FRAME static void decode_vartime(const batch *b, size_t count) {
  for (size_t next = 0; next < 2 * count;) {
    signed_message sm[GE_DECODE_GROUP];
    const unsigned char *encodings[GE_DECODE_GROUP];
    size_t places[GE_DECODE_GROUP];
    ge_extended points[GE_DECODE_GROUP];
    int group = 0;

    for (; group < GE_DECODE_GROUP && next < 2 * count; next++) {
      const size_t index = claim_at(b, next, count)->index;
      if (b->verdicts[index] == INVALID) continue;
      read_entry(&sm[group], b, index);
      encodings[group] = next < count ? sm[group].a : sm[group].r;
      places[group++] = next;
    }
    const unsigned decoded = ge_decode_negated_vartime(points, encodings, group);
    for (int k = 0; k < group; k++) {
      batch_claim *claim = claim_at(b, places[k], count);
      if (decoded >> k & 1) claim->minus_x[places[k] >= count] = points[k].xyz.x;
      else b->verdicts[claim->index] = INVALID;
    }
  }
}

OWN_FRAME static void hash_vartime(const batch *b, batch_claim claims[], size_t count) {
  sha512_padded inputs[SHA512_SEVERAL];
  unsigned char digests[SHA512_SEVERAL][64];

  for (size_t i = 0; i < count; i++) {
    unsigned char prefix[64];
    signed_message sm;
    read_entry(&sm, b, claims[i].index);
    eddsa_challenge_prefix(prefix, sm.signature, sm.key);
    sha512_pad(&inputs[i], 0, prefix, sizeof prefix, sm.message, sm.length);
  }
  sha512_several(digests, inputs, count);
  for (size_t i = 0; i < count; i++) sc_from_wide_bytes(&claims[i].h, digests[i]);
}

/* A malformed entry goes as early as it would alone, and does not spoil the sum for the others. */
OWN_FRAME static size_t make_claims_vartime(const batch *b, size_t n) {
  batch_claim *claims = b->space.claims;
  signed_message sm;
  size_t count = 0, kept = 0;
  sc s;

  for (size_t i = 0; i < n; i++) {
    b->verdicts[i] = read_entry(&sm, b, i) && verify_read_s(&s, &sm) ? UNSETTLED : INVALID;
    if (b->verdicts[i] == UNSETTLED) claims[count++].index = i;
  }
  decode_vartime(b, count);
  for (size_t i = 0; i < count; i++) {
    if (b->verdicts[claims[i].index] != INVALID) claims[kept++] = claims[i];
  }
  for (size_t i = 0; i < kept; i += SHA512_SEVERAL)
    hash_vartime(b, claims + i, kept - i < SHA512_SEVERAL ? kept - i : SHA512_SEVERAL);
  return kept;
}

/* The last claims: as many as the budget allows in a first sum, or none if no such sum pays. */
static run first_sum(const batch *b, size_t count, size_t cost_of_test) {
  const size_t each = SUM_COST_EACH + cost_of_test;
  size_t taken = count;
  while (taken && SUM_COST + taken * each > b->budget) taken--;
  return SUM_COST + taken * each < taken * EQUATION_COST ? (run){count - taken, taken}
                                                         : (run){count, 0};
}

/* r = -R - (h mod 8) A, whose small-order part is that of the error. */
static void small_part_of_error_vartime(ge_projective *r, const batch *b,
                                        const batch_claim *claim) {
  ge_extended minus_a, minus_r;
  ge_completed sum;
  sc s;

  expand(&s, &minus_a, &minus_r, b, claim, 0);
  for (unsigned bits = claim->h.word[0] % 8; bits; bits >>= 1) {
    if (bits & 1) ge_add(&sum, &minus_r, &minus_a), ge_to_extended(&minus_r, &sum);
    if (bits > 1) ge_double(&sum, &minus_a.xyz), ge_to_extended(&minus_a, &sum);
  }
  *r = minus_r.xyz;
}

/* Moves the claims whose errors may have a small-order part to before the run that it returns. */
OWN_FRAME static run without_small_parts_vartime(const batch *b, run r) {
  batch_claim *claims = b->space.claims;
  const size_t end = r.start + r.count;

  for (size_t next = r.start; next < end; next += GE_DECODE_GROUP) {
    const size_t group = end - next < GE_DECODE_GROUP ? end - next : GE_DECODE_GROUP;
    ge_projective points[GE_DECODE_GROUP];
    for (size_t k = 0; k < group; k++)
      small_part_of_error_vartime(&points[k], b, &claims[next + k]);

    const unsigned clean = b->source->have_order_l(points, (int)group);
    for (size_t k = 0; k < group; k++) {
      if (clean >> k & 1) continue;
      const batch_claim doubtful = claims[next + k];
      claims[next + k] = claims[r.start];
      claims[r.start++] = doubtful;
    }
  }
  return (run){r.start, end - r.start};
}

void batch_verify_vartime(unsigned char valid[], const batch_source *source, size_t first, size_t n,
                          const batch_space *space) {
  batch b = {source, first, *space, valid, 0};
  const size_t count = make_claims_vartime(&b, n);
  ge_completed sum;

  b.budget = count * (MOST_COST - DECODE_COST - EQUATION_COST);
  run r = first_sum(&b, count, source->have_order_l ? ORDER_TEST_COST : 0);
  if (source->have_order_l) {
    b.budget -= r.count * ORDER_TEST_COST;
    r = without_small_parts_vartime(&b, r);
  }
  settle_singly_vartime(&b, (run){0, r.start});
  if (!afford(&b, r.count) || !source->draw(space->z[r.start], r.count * sizeof *space->z)) {
    settle_singly_vartime(&b, r);
    return;
  }
  sum_errors_vartime(&sum, &b, r, 0);
  /* No search pays where all are invalid, and two single checks show that without being wasted. */
  if (r.count < SHORTEST_RUN || !(ge_has_small_order(&sum) || holds_alone_vartime(&b, r.start) ||
                                  holds_alone_vartime(&b, r.start + 1))) {
    b.budget = 0;
  }
  settle_vartime(&b, r, &sum);
}
