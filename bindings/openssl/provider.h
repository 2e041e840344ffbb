/* What the provider's files share. As everywhere in OpenSSL, 1 means success and 0 failure. */
#ifndef PACE25519_PROVIDER_H
#define PACE25519_PROVIDER_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/proverr.h>
#include <pace25519.h>

enum { KEY_BYTES = 32 };

typedef enum { X25519, ED25519 } curve;

/* Kept in OpenSSL's secure heap, if the program has one. */
typedef struct {
  uint8_t bytes[KEY_BYTES];
  pace25519_signer signer; /* for Ed25519 */
} secret;

typedef struct {
  curve curve;
  secret *secret; /* null in a public key */
  int has_public; /* not if it stands only for a TLS group */
  uint8_t public_key[KEY_BYTES];
  int mismatched; /* it was handed over with another public half than its secret's */
} key;

key *key_new(curve curve);
void key_free(void *k);
/* With those of its halves that the selection names. */
void *key_dup(const void *k, int selection);
/* Puts a copy of `k` in the place of *kept. An operation so outlives any change to its key. */
int key_keep(key **kept, const key *k, int selection);
/* Takes the bytes, or else random ones, and derives the public half. */
int key_set_secret(key *k, const uint8_t *bytes);

void *generation_begin_x25519(void *library, int selection, const OSSL_PARAM params[]);
void *generation_begin_ed25519(void *library, int selection, const OSSL_PARAM params[]);
OSSL_FUNC_keymgmt_gen_set_params_fn generation_set;
OSSL_FUNC_keymgmt_gen_settable_params_fn generation_settable;
OSSL_FUNC_keymgmt_gen_fn generate;
OSSL_FUNC_keymgmt_gen_cleanup_fn generation_free;

extern const OSSL_DISPATCH x25519_keys[], ed25519_keys[], x25519_exchange[], ed25519_signature[];

/* clang-format off */
#define OFFER(name, function) {OSSL_FUNC_##name, (void (*)(void))(function)}
/* clang-format on */

/* Records the reason, and is 0. */
#define REFUSE(reason) (ERR_raise(ERR_LIB_PROV, PROV_R_##reason), 0)

/* Each does nothing unless the parameter is asked for. */
static inline int give_number(OSSL_PARAM params[], const char *name, int value) {
  OSSL_PARAM *p = OSSL_PARAM_locate(params, name);
  return !p || OSSL_PARAM_set_int(p, value);
}

static inline int give_text(OSSL_PARAM params[], const char *name, const char *text) {
  OSSL_PARAM *p = OSSL_PARAM_locate(params, name);
  return !p || (p->data_type == OSSL_PARAM_UTF8_PTR ? OSSL_PARAM_set_utf8_ptr(p, text)
                                                    : OSSL_PARAM_set_utf8_string(p, text));
}

/* Nor if there are no bytes. */
static inline int give_bytes(OSSL_PARAM params[], const char *name, const void *x, size_t size) {
  OSSL_PARAM *p = OSSL_PARAM_locate(params, name);
  return !p || !x || OSSL_PARAM_set_octet_string(p, x, size);
}

#endif
