/* Integers to and from bytes, at any alignment and on any byte order. */
#ifndef PACE25519_BYTES_H
#define PACE25519_BYTES_H

#include <stdint.h>

/* Written out rather than looped: compilers turn this shape into one load or store. */

static inline uint64_t load64_le(const unsigned char *s) {
  return (uint64_t)s[0] | (uint64_t)s[1] << 8 | (uint64_t)s[2] << 16 | (uint64_t)s[3] << 24 |
         (uint64_t)s[4] << 32 | (uint64_t)s[5] << 40 | (uint64_t)s[6] << 48 | (uint64_t)s[7] << 56;
}

static inline uint64_t load64_be(const unsigned char *s) {
  return (uint64_t)s[7] | (uint64_t)s[6] << 8 | (uint64_t)s[5] << 16 | (uint64_t)s[4] << 24 |
         (uint64_t)s[3] << 32 | (uint64_t)s[2] << 40 | (uint64_t)s[1] << 48 | (uint64_t)s[0] << 56;
}

static inline void store64_le(unsigned char *s, uint64_t x) {
  s[0] = (uint8_t)x, s[1] = (uint8_t)(x >> 8), s[2] = (uint8_t)(x >> 16), s[3] = (uint8_t)(x >> 24);
  s[4] = (uint8_t)(x >> 32), s[5] = (uint8_t)(x >> 40), s[6] = (uint8_t)(x >> 48);
  s[7] = (uint8_t)(x >> 56);
}

static inline void store64_be(unsigned char *s, uint64_t x) {
  for (int i = 0; i < 8; i++) s[7 - i] = (unsigned char)(x >> 8 * i);
}

#endif
