/* A keyed fingerprint, to tell whether two readings of a message gave the same bytes.

   The message's 64-bit words are the coefficients of a polynomial, which is evaluated at the key
   modulo the prime 2^116 - 3. Two different messages of n words each differ by a polynomial with at
   most n roots. So whoever does not know the key makes them agree with a chance of about n / 2^116,
   which is 2^-87 for 4 GiB. That holds while no fingerprint is shown to anyone.

   As in Bernstein's hash127, the key's powers are worked out beforehand, so that a whole block is
   summed before it is reduced. No branch or address depends on the key or the message. */
#ifndef PACE25519_FINGERPRINT_H
#define PACE25519_FINGERPRINT_H

#include <stddef.h>
#include <stdint.h>

#define fingerprint_key_set CRYPTO_NAMESPACE(fingerprint_key_set)
#define fingerprint_add CRYPTO_NAMESPACE(fingerprint_add)

enum { FINGERPRINT_WORDS = 32, FINGERPRINT_BLOCK = 8 * FINGERPRINT_WORDS };

/* low + 2^58 high, with low below 2^58 + 16 and high below 2^58. It starts at zero. */
typedef struct {
  uint64_t low, high;
} fingerprint;

/* The key is k, k^2, ..., k^32, for a k that is made of 16 secret, uniform bytes. */
void fingerprint_key_set(fingerprint key[FINGERPRINT_WORDS], const unsigned char secret[16]);

/* For each block of words m_1 to m_32 in turn, f = f k^32 + the sum of m_i k^i. */
void fingerprint_add(fingerprint *f, const fingerprint key[FINGERPRINT_WORDS],
                     const unsigned char *m, size_t blocks);

/* 1 if the limbs are the same, as they are after the same blocks, else 0. */
static inline unsigned fingerprint_same(const fingerprint *a, const fingerprint *b) {
  return (unsigned)((((a->low ^ b->low) | (a->high ^ b->high)) - 1) >> 63);
}

#endif
