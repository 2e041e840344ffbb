/* Scalars modulo the group's prime order L, which sc_order.h gives.
   Every sc is below L. Outputs may alias inputs. */
#ifndef PACE25519_SC_H
#define PACE25519_SC_H

#include <stdint.h>

#include "sc_order.h"
#include "sc_word.h"

#define sc_from_wide_bytes CRYPTO_NAMESPACE(sc_from_wide_bytes)
#define sc_from_canonical_bytes CRYPTO_NAMESPACE(sc_from_canonical_bytes)
#define sc_to_bytes CRYPTO_NAMESPACE(sc_to_bytes)
#define sc_mul_add CRYPTO_NAMESPACE(sc_mul_add)
#define sc_signed_radix16 CRYPTO_NAMESPACE(sc_signed_radix16)
#define sc_sliding_windows_vartime CRYPTO_NAMESPACE(sc_sliding_windows_vartime)
#define sc_rank_vartime CRYPTO_NAMESPACE(sc_rank_vartime)
#define sc_take_multiple_vartime CRYPTO_NAMESPACE(sc_take_multiple_vartime)
#define sc_split_vartime CRYPTO_NAMESPACE(sc_split_vartime)

#define SC_WORDS (256 / SC_WORD_BITS)

typedef struct {
  sc_word word[SC_WORDS]; /* least significant first */
} sc;

static const sc sc_zero = {{0}};
/* L itself, for the code that needs it as a number. */
static const sc sc_order = {{SC_ORDER}};

/* r = s mod L, for any 512-bit little-endian s. */
void sc_from_wide_bytes(sc *r, const unsigned char s[64]);
/* Returns 1 and sets r = s if s < L. Otherwise returns 0, and r must not be used. */
unsigned sc_from_canonical_bytes(sc *r, const unsigned char s[32]);
void sc_to_bytes(unsigned char s[32], const sc *a);
/* r = a * b + c mod L */
void sc_mul_add(sc *r, const sc *a, const sc *b, const sc *c);

/* a = sum of digit[i] * 16^i, with digits in [-8, 7]. */
void sc_signed_radix16(int8_t digit[64], const sc *a);
/* a = sum of digit[i] * 2^i. A nonzero digit is odd, smaller in size than 2^(width - 1), and
   followed by width - 1 zeros. For widths from 2 to 8. Returns the count of digits up to the top
   nonzero one. */
int sc_sliding_windows_vartime(int8_t digit[256], const sc *a, int width);

/* a's length in bits, above its leading SC_RANK_BITS bits. A higher rank means a larger scalar. */
#define SC_RANK_BITS 32
uint64_t sc_rank_vartime(const sc *a);
/* If a >= 2^k b, subtracts that from a and returns 1. Else returns 0. For 2^k b below 2^256. */
unsigned sc_take_multiple_vartime(sc *a, const sc *b, int k);
/* Finds rho and a nonzero tau, both below 2^127, with rho = tau h mod L if it returns 0, and
   -rho = tau h mod L if it returns 1. With the cofactor, that holds modulo 8L and tau is odd. Both
   are then about 2^128, but rho can be as large as h. */
unsigned sc_split_vartime(sc *rho, sc *tau, const sc *h, unsigned with_cofactor);

#endif
