/* Batches in SUPERCOP's form. It allows no heap, so the workspace is on the stack. */
#include "open_batch.h"

#include "batch.h"
#include "crypto_sign.h"
#include "open.h"
#include "randombytes.h"
#include "stack.h"

typedef struct {
  unsigned char *const *m;
  unsigned long long *mlen;
  const unsigned char *const *sm, *const *pk;
  const unsigned long long *smlen;
  size_t n;
} request;

static unsigned read_entry(signed_message *sm, const void *entries, size_t i) {
  const request *r = entries;
  return open_split_vartime(sm, r->sm[i], r->smlen[i], r->pk[i]);
}

static unsigned draw(unsigned char *x, size_t size) {
  randombytes(x, size);
  return 1;
}

static int open_chunks(const request *r, unsigned char valid[], const batch_space *space) {
  const batch_source source = {r, read_entry, draw, NULL};
  int status = 0;
  for (size_t first = 0, size; first < r->n; first += size) {
    size = batch_next_chunk(r->n - first);
    batch_verify_vartime(valid, &source, first, size, space);
    for (size_t i = first; i < first + size; i++)
      status |= open_finish(valid[i - first], r->m[i], &r->mlen[i], r->sm[i], r->smlen[i]);
  }
  return status;
}

/* Defines a function for chunks of up to n entries. There are several, so that a small batch takes
   a small frame, and C99's variable-length arrays are not needed. */
#define WITH_ROOM_FOR(name, n)                                     \
  typedef struct {                                                 \
    ge_scratch scratch[BATCH_SCRATCH(n)];                          \
    ge_term terms[BATCH_TERMS(n)];                                 \
    batch_claim claims[n];                                         \
    batch_coefficient z[n];                                        \
    unsigned char valid[n];                                        \
  } name##_frame;                                                  \
  OWN_FRAME static int name##_probed(const request *r) {           \
    name##_frame f;                                                \
    const batch_space space = {f.claims, f.z, f.terms, f.scratch}; \
    return open_chunks(r, f.valid, &space);                        \
  }                                                                \
  static int name(const request *r) {                              \
    stack_probe(sizeof(name##_frame) + VERIFY_STACK_BYTES);        \
    return name##_probed(r);                                       \
  }

enum { FEW = 16, SOME = 64, MANY = 256 };
WITH_ROOM_FOR(open_few, FEW)
WITH_ROOM_FOR(open_some, SOME)
WITH_ROOM_FOR(open_many, MANY)
WITH_ROOM_FOR(open_any, BATCH_CHUNK)

int open_batch(unsigned char *const m[], unsigned long long mlen[], const unsigned char *const sm[],
               const unsigned long long smlen[], const unsigned char *const pk[],
               unsigned long long n) {
  const request r = {m, mlen, sm, pk, smlen, (size_t)n};
  if (n == 0) return 0;
  if (n == 1) return crypto_sign_open(*m, mlen, *sm, *smlen, *pk);
  if (n <= FEW) return open_few(&r);
  if (n <= SOME) return open_some(&r);
  return n <= MANY ? open_many(&r) : open_any(&r);
}
