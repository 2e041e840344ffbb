/* RFC 8032's dom2, with which every hash of Ed25519ctx and Ed25519ph begins. */
#ifndef PACE25519_DOMAIN_H
#define PACE25519_DOMAIN_H

#include <string.h>

#include "units.h"

/* What pace25519_prehash_end gives for a stream that was not begun for it. No message is known to
   have this hash, and it is neither signed nor accepted. */
static const unsigned char no_digest[64] = "pace25519: that stream was not begun for prehashing";

/* Returns its size, or 0 if the variant allows no context of that length. */
static inline size_t domain_write(unsigned char r[LONGEST_DOMAIN], int prehashed,
                                  const uint8_t *context, size_t length) {
  static const char label[] = "SigEd25519 no Ed25519 collisions";

  if (length > 255 || (length == 0 && !prehashed)) return 0;
  memcpy(r, label, sizeof label);
  r[32] = (unsigned char)prehashed, r[33] = (unsigned char)length;
  if (length) memcpy(r + 34, context, length);
  return 34 + length;
}

#endif
