#include "verify_rule.h"

#include <string.h>

#include "small_order.h"

/* For a canonical s. P and -P have the same order, so y decides. */
static unsigned has_small_order_vartime(const unsigned char s[32]) {
  for (size_t i = 0; i < sizeof small_order_y / sizeof *small_order_y; i++) {
    const unsigned char *y = small_order_y[i];
    if (s[0] == y[0] && (s[31] & 127) == y[31] && memcmp(s, y, 31) == 0) return 1;
  }
  return 0;
}

unsigned rule_read_point_vartime(unsigned char r[32], const unsigned char s[32],
                                 const verify_rule *rule, unsigned is_key) {
  memcpy(r, s, 32);
  if (!rule) return 0;
  if (rule->make_canonical[is_key]) rule->make_canonical[is_key](r);
  return rule->small_order || !has_small_order_vartime(r);
}
