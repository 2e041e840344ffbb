/* The provider's entry point: what it offers, and under which names. Its context is a child of the
   program's library context, through which it reaches the default provider. */
#include "provider.h"

#include <openssl/crypto.h>
#include <openssl/prov_ssl.h>
#include <strings.h>

#define X25519_NAMES "X25519:1.3.101.110"
#define ED25519_NAMES "ED25519:1.3.101.112"
#define OURS "provider=pace25519"

static const OSSL_ALGORITHM *query(void *library, int operation, int *no_cache) {
  static const OSSL_ALGORITHM keys[] = {
      {X25519_NAMES, OURS, x25519_keys, NULL}, {ED25519_NAMES, OURS, ed25519_keys, NULL}, {0}};
  static const OSSL_ALGORITHM exchange[] = {{X25519_NAMES, OURS, x25519_exchange, NULL}, {0}};
  static const OSSL_ALGORITHM signature[] = {{ED25519_NAMES, OURS, ed25519_signature, NULL}, {0}};

  (void)library;
  *no_cache = 0;
  if (operation == OSSL_OP_KEYMGMT) return keys;
  if (operation == OSSL_OP_KEYEXCH) return exchange;
  return operation == OSSL_OP_SIGNATURE ? signature : NULL;
}

/* OpenSSL 3.0 drops a TLS group unless the provider of its keys lists it too. */
static int capabilities(void *library, const char *name, OSSL_CALLBACK *take, void *argument) {
  unsigned code_point = 29, security_bits = 128;
  int oldest_tls = TLS1_VERSION, oldest_dtls = DTLS1_VERSION, no_limit = 0;
  const OSSL_PARAM group[] = {
      OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME, "x25519", 6),
      OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, "X25519", 6),
      OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_ALG, "X25519", 6),
      OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &code_point),
      OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &oldest_tls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &no_limit),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &oldest_dtls),
      OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &no_limit),
      OSSL_PARAM_END};

  (void)library;
  return strcasecmp(name, "TLS-GROUP") != 0 || take(group, argument);
}

static const OSSL_PARAM *gettable(void *library) {
  static const OSSL_PARAM names[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
                                     OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
                                     OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, NULL, 0),
                                     OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL), OSSL_PARAM_END};
  return (void)library, names;
}

static int get(void *library, OSSL_PARAM params[]) {
  (void)library;
  return give_text(params, OSSL_PROV_PARAM_NAME, "pace25519") &&
         give_text(params, OSSL_PROV_PARAM_VERSION, PACE25519_VERSION) &&
         give_text(params, OSSL_PROV_PARAM_BUILDINFO, pace25519_backend()) &&
         give_number(params, OSSL_PROV_PARAM_STATUS, 1);
}

static void teardown(void *library) { OSSL_LIB_CTX_free(library); }

__attribute__((visibility("default"))) int OSSL_provider_init(const OSSL_CORE_HANDLE *handle,
                                                              const OSSL_DISPATCH *in,
                                                              const OSSL_DISPATCH **out,
                                                              void **provctx) {
  static const OSSL_DISPATCH functions[] = {
      OFFER(PROVIDER_QUERY_OPERATION, query),    OFFER(PROVIDER_GET_CAPABILITIES, capabilities),
      OFFER(PROVIDER_GETTABLE_PARAMS, gettable), OFFER(PROVIDER_GET_PARAMS, get),
      OFFER(PROVIDER_TEARDOWN, teardown),        {0}};
  *out = functions;
  *provctx = OSSL_LIB_CTX_new_child(handle, in);
  return *provctx != NULL;
}
