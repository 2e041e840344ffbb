/* The rules of pace25519.h. */
#include <string.h>

#include "bytes.h"
#include "verdicts.h"

/* An encoding that is not canonical has y >= p, or x = 0 with the sign bit. */
static void make_canonical_vartime(unsigned char s[32]) {
  const uint64_t p_low = (uint64_t)0 - 19, p_high = UINT64_MAX >> 1;
  const uint64_t low = load64_le(s), second = load64_le(s + 8), third = load64_le(s + 16);
  const uint64_t high = load64_le(s + 24) & p_high;
  const int near_zero = (second | third | high) == 0;
  const int near_p = (second & third) == UINT64_MAX && high == p_high;

  if (near_p && low >= p_low) { /* y -= p */
    memset(s, 0, 31);
    s[0] = (unsigned char)(low - p_low);
    s[31] &= 128;
  }
  /* x is 0, and so has no sign, exactly when y is 1 or -1. */
  if ((near_zero && low == 1) || (near_p && (low == p_low + 1 || low == p_low - 1))) s[31] &= 127;
}

const verify_rule *rule_named(pace25519_rule name) {
  static const verify_rule zip215 = {{make_canonical_vartime, make_canonical_vartime},
                                     .small_order = 1};
  static const verify_rule libsodium = {.exact = 1};
  static const verify_rule openssl = {{NULL, make_canonical_vartime}, .small_order = 1, .exact = 1};

  switch (name) {
    case PACE25519_RFC8032:
      return &rule_default;
    case PACE25519_ZIP215:
      return &zip215;
    case PACE25519_LIBSODIUM:
      return &libsodium;
    case PACE25519_OPENSSL:
      return &openssl;
  }
  return NULL;
}
