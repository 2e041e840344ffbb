/* Many jobs in one call, for the libraries that can. Each array holds its items end to end. */
#include <string.h>

#include "fail.h"
#include "operation.h"
#include "streams.h"

#define sign_at_once CRYPTO_NAMESPACE(sign_at_once)
#define base_at_once CRYPTO_NAMESPACE(base_at_once)
#define mult_at_once CRYPTO_NAMESPACE(mult_at_once)

/* Each returns 0 on success. A library's glue defines those that it has. */
__attribute__((weak)) int sign_at_once(unsigned char *signatures, const unsigned char *secret_keys,
                                       const unsigned char *messages, size_t length, size_t count);
__attribute__((weak)) int base_at_once(unsigned char *q, const unsigned char *n, size_t count);
__attribute__((weak)) int mult_at_once(unsigned char *q, const unsigned char *n,
                                       const unsigned char *p, size_t count);

enum { MOST_AT_ONCE = 16 };
static unsigned char keys[MOST_AT_ONCE * 64], inputs[MOST_AT_ONCE * 64], outputs[MOST_AT_ONCE * 64];

static int sign(arguments *a) {
  return sign_at_once(outputs, keys, inputs, a->in_length, a->items);
}
static int base(arguments *a) { return base_at_once(outputs, keys, a->items); }
static int mult(arguments *a) { return mult_at_once(outputs, keys, inputs, a->items); }

/* The work is constant-time, so all calls may share one set of inputs. Each comes from the single
   call's own preparation, and the outputs must be the single call's. */
static void prepare(arguments *a, const char *name, int (*together)(arguments *), size_t size) {
  const function *single = find_function(name);
  const size_t length = together == sign ? a->in_length : size;
  unsigned char expected[sizeof outputs];

  if (a->items > MOST_AT_ONCE || length > 64) fail("the request is too large");
  if (a->position) return;
  for (size_t i = 0; i < a->items; i++) {
    single->prepare(a);
    memcpy(keys + size * i, a->key, size), memcpy(inputs + length * i, a->in, length);
    if (single->call(a)) fail("a single call returns failure on valid input");
    memcpy(expected + size * i, a->out, size);
  }
  if (together(a) || memcmp(outputs, expected, size * a->items) != 0)
    fail("many at once give other bytes than single calls");
}

static void prepare_sign(arguments *a) { prepare(a, "sign", sign, 64); }
static void prepare_base(arguments *a) { prepare(a, "base", base, 32); }
static void prepare_mult(arguments *a) { prepare(a, "mult", mult, 32); }

const function at_once_functions[] = {{"sign_at_once", prepare_sign, sign},
                                      {"base_at_once", prepare_base, base},
                                      {"mult_at_once", prepare_mult, mult},
                                      {0}};
