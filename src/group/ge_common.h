/* What the protocols ask of a group of points on -x^2 + y^2 = 1 + d x^2 y^2 with base point B.
   Coordinates are reduced (fe.h). Outputs do not alias inputs. */
#ifndef PACE25519_GE_COMMON_H
#define PACE25519_GE_COMMON_H

#include <stdint.h>

#include "align.h"
#include "backend.h"
#include "fe.h"
#include "sc.h"

#define ge_encode CRYPTO_NAMESPACE(ge_encode)
#define ge_decode_negated_vartime CRYPTO_NAMESPACE(ge_decode_negated_vartime)
#define ge_base_mult CRYPTO_NAMESPACE(ge_base_mult)
#define ge_straus_vartime CRYPTO_NAMESPACE(ge_straus_vartime)

typedef struct {
  fe x, y, z; /* (x / z, y / z) */
} ge_projective;

typedef struct {
  ge_projective xyz;
  fe t; /* x y / z */
} ge_extended;

typedef struct {
  sc scalar;
  ge_extended point;
} ge_term;

static inline void ge_negate(ge_extended *p) {
  fe_negate(&p->xyz.x, &p->xyz.x);
  fe_negate(&p->t, &p->t);
}

void ge_encode(unsigned char s[32], const ge_projective *p);
/* Decodes up to GE_DECODE_GROUP points together, since a back end may share the work. If s[i] is
   an encoding that the scheme accepts, sets r[i] to the point's negative, with z = 1, and bit i of
   the result. Verification subtracts every point that it decodes, and here the sign is free. */
unsigned ge_decode_negated_vartime(ge_extended *r, const unsigned char *const s[], int count);

static inline unsigned ge_decode_one_negated_vartime(ge_extended *r, const unsigned char *s) {
  return ge_decode_negated_vartime(r, &s, 1);
}

/* r = aB, for a secret a. */
void ge_base_mult(ge_projective *r, const sc *a);
/* r = bB + the sum of scalar * point over 1 to STRAUS_TERMS (config.h) terms. */
void ge_straus_vartime(ge_extended *r, const ge_term *terms, int count, const sc *b);

#endif
