/* For a back end that has no batches. The caller then verifies one by one. */
#include "backend_functions.h"

int verify_together(uint8_t valid[], const pace25519_entry entries[], size_t count,
                    const verify_rule *rule) {
  (void)valid, (void)entries, (void)count, (void)rule;
  return NO_BATCH;
}
