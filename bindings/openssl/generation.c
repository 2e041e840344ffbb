/* Making new keys. */
#include <openssl/evp.h>
#include <strings.h>

#include "provider.h"

/* From OpenSSL 3.2 on, HPKE derives an X25519 key from this material. */
#define MATERIAL "dhkem-ikm"

typedef struct {
  OSSL_LIB_CTX *library;
  curve curve;
  int selection;
  EVP_PKEY_CTX *deriving; /* the default provider's, once there is material */
} generation;

void generation_free(void *object) {
  generation *g = object;
  if (g) EVP_PKEY_CTX_free(g->deriving);
  OPENSSL_free(g);
}

static void *begin(void *library, curve curve, int selection, const OSSL_PARAM params[]) {
  generation *g = OPENSSL_malloc(sizeof *g);
  if (g) *g = (generation){library, curve, selection, NULL};
  if (g && !generation_set(g, params)) return generation_free(g), NULL;
  return g;
}

void *generation_begin_x25519(void *library, int selection, const OSSL_PARAM params[]) {
  return begin(library, X25519, selection, params);
}

void *generation_begin_ed25519(void *library, int selection, const OSSL_PARAM params[]) {
  return begin(library, ED25519, selection, params);
}

const OSSL_PARAM *generation_settable(void *genctx, void *provctx) {
  static const OSSL_PARAM names[] = {OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
#ifdef OSSL_PKEY_PARAM_DHKEM_IKM
                                     OSSL_PARAM_octet_string(MATERIAL, NULL, 0),
#endif
                                     OSSL_PARAM_END};
  return (void)genctx, (void)provctx, names;
}

int generation_set(void *genctx, const OSSL_PARAM params[]) {
  const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);
  generation *g = genctx;
  const char *name;

  if (group && !(g->curve == X25519 && OSSL_PARAM_get_utf8_string_ptr(group, &name) &&
                 strcasecmp(name, "X25519") == 0))
    return REFUSE(INVALID_CURVE);
  if (!OSSL_PARAM_locate_const(params, MATERIAL)) return 1;
  EVP_PKEY_CTX_free(g->deriving);
  name = g->curve == X25519 ? "X25519" : "ED25519";
  g->deriving = EVP_PKEY_CTX_new_from_name(g->library, name, "provider=default");
  return g->deriving && EVP_PKEY_keygen_init(g->deriving) > 0 &&
         EVP_PKEY_CTX_set_params(g->deriving, params) > 0;
}

static int derive(key *k, EVP_PKEY_CTX *deriving) {
  EVP_PKEY *theirs = NULL;
  uint8_t bytes[KEY_BYTES];
  size_t size = sizeof bytes;

  const int done = EVP_PKEY_generate(deriving, &theirs) > 0 &&
                   EVP_PKEY_get_raw_private_key(theirs, bytes, &size) && key_set_secret(k, bytes);
  EVP_PKEY_free(theirs);
  pace25519_wipe(bytes, sizeof bytes);
  return done;
}

/* TLS also calls this for parameters alone, to hold the other side's share. */
void *generate(void *genctx, OSSL_CALLBACK *cb, void *cbarg) {
  const generation *g = genctx;
  key *k = key_new(g->curve);

  (void)cb, (void)cbarg;
  if (!k || !(g->selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) return k;
  if (g->deriving ? derive(k, g->deriving) : key_set_secret(k, NULL)) return k;
  return key_free(k), NULL;
}
