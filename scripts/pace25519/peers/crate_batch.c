#include "crate.h"
#include "deliver.h"

enum { MOST_ENTRIES = 4096 };

int CRYPTO_NAMESPACE(open_batch)(unsigned char *const m[], unsigned long long mlen[],
                                 const unsigned char *const sm[], const unsigned long long smlen[],
                                 const unsigned char *const pk[], unsigned long long n) {
  static bool valid[MOST_ENTRIES];
  int status = 0;

  if (n > MOST_ENTRIES) return -1;
  crate_verify_batch(valid, sm, smlen, pk, n);
  for (size_t i = 0; i < n; i++) status |= deliver(valid[i], m[i], &mlen[i], sm[i], smlen[i]);
  return status;
}
