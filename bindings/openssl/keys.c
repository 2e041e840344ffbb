/* Keys of both curves. OpenSSL reads and writes key files itself, and passes the bytes here. */
#include <string.h>

#include "provider.h"

enum { PRIVATE = OSSL_KEYMGMT_SELECT_PRIVATE_KEY, PUBLIC = OSSL_KEYMGMT_SELECT_PUBLIC_KEY };

key *key_new(curve curve) {
  key *k = OPENSSL_zalloc(sizeof *k);
  if (k) k->curve = curve;
  return k;
}

static void *new_x25519(void *library) { return (void)library, key_new(X25519); }
static void *new_ed25519(void *library) { return (void)library, key_new(ED25519); }

static void drop_secret(key *k) {
  if (k->secret) pace25519_wipe(k->secret, sizeof *k->secret);
  OPENSSL_secure_free(k->secret);
  k->secret = NULL, k->mismatched = 0;
}

void key_free(void *k) {
  if (k) drop_secret(k);
  OPENSSL_free(k);
}

void *key_dup(const void *original, int selection) {
  const key *from = original;
  key *k = OPENSSL_memdup(from, sizeof *k);
  if (!k) return NULL;
  k->secret = NULL;
  k->has_public &= (selection & (PUBLIC | PRIVATE)) != 0;
  if (!from->secret || !(selection & PRIVATE)) return k;
  if (!(k->secret = OPENSSL_secure_malloc(sizeof *k->secret))) return key_free(k), NULL;
  *k->secret = *from->secret;
  pace25519_wipe(NULL, 0); /* the registers that the copy went through */
  return k;
}

int key_keep(key **kept, const key *k, int selection) {
  key *copy = key_dup(k, selection);
  if (copy) key_free(*kept), *kept = copy;
  return copy != NULL;
}

int key_set_secret(key *k, const uint8_t *bytes) {
  drop_secret(k);
  secret *s = k->secret = OPENSSL_secure_zalloc(sizeof *s);
  if (!s) return 0;
  if (bytes) {
    memcpy(s->bytes, bytes, KEY_BYTES);
  } else if (pace25519_random_secret(s->bytes)) {
    return REFUSE(FAILED_TO_GENERATE_KEY);
  } else if (k->curve == X25519) { /* OpenSSL's new secrets are clamped, as RFC 7748 spells it */
    s->bytes[0] &= 248, s->bytes[31] = (s->bytes[31] & 127) | 64;
  }
  if (k->curve == X25519) pace25519_x25519_public(k->public_key, s->bytes);
  else pace25519_signer_from_seed(&s->signer, k->public_key, s->bytes);
  return k->has_public = 1;
}

static int is_key(const OSSL_PARAM *p) {
  return p->data_type == OSSL_PARAM_OCTET_STRING && p->data && p->data_size == KEY_BYTES;
}

static int set_public(key *k, const OSSL_PARAM *p) {
  if (!is_key(p)) return REFUSE(INVALID_KEY);
  drop_secret(k);
  memcpy(k->public_key, p->data, KEY_BYTES);
  return k->has_public = 1;
}

/* Two signatures under different public halves reveal the secret. So beside a secret, a public half
   is only compared. To refuse it would be no help: OpenSSL would then sign with its own code. */
static int import(void *object, int selection, const OSSL_PARAM params[]) {
  const OSSL_PARAM *private_half = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY);
  const OSSL_PARAM *public_half = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY);
  key *k = object;

  if (!(selection & (PUBLIC | PRIVATE))) return 0;
  if (!private_half || !(selection & PRIVATE)) return public_half && set_public(k, public_half);
  if (!is_key(private_half) || (public_half && !is_key(public_half))) return REFUSE(INVALID_KEY);
  if (!key_set_secret(k, private_half->data)) return 0;
  k->mismatched = public_half && memcmp(public_half->data, k->public_key, KEY_BYTES) != 0;
  return 1;
}

static int export(void *object, int selection, OSSL_CALLBACK *take, void *argument) {
  key *k = object;
  OSSL_PARAM params[3] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END}, *next = params;

  if (!(selection & (PUBLIC | PRIVATE))) return 0;
  if (k->has_public)
    *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, k->public_key, KEY_BYTES);
  if (k->secret && selection & PRIVATE)
    *next =
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, k->secret->bytes, KEY_BYTES);
  return take(params, argument);
}

static const OSSL_PARAM *halves(int selection) {
  static const OSSL_PARAM names[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
                                     OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
                                     OSSL_PARAM_END};
  return selection & (PUBLIC | PRIVATE) ? names : NULL;
}

static int has(const void *object, int selection) {
  const key *k = object;
  return k && (k->has_public || !(selection & PUBLIC)) && (k->secret || !(selection & PRIVATE));
}

/* Equal secrets have equal public halves. */
static int match(const void *first, const void *second, int selection) {
  const key *a = first, *b = second;
  if (!(selection & (PUBLIC | PRIVATE))) return 1;
  if (!(selection & PUBLIC))
    return a->secret && b->secret && !CRYPTO_memcmp(a->secret->bytes, b->secret->bytes, KEY_BYTES);
  return a->has_public && b->has_public && memcmp(a->public_key, b->public_key, KEY_BYTES) == 0;
}

static int validate(const void *object, int selection, int thoroughness) {
  const key *k = object;
  (void)thoroughness;
  return has(k, selection) && !(k->mismatched && selection & PUBLIC && selection & PRIVATE);
}

static const OSSL_PARAM *gettable(void *library) {
  static const OSSL_PARAM names[] = {
      OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
      OSSL_PARAM_int("security-category", NULL),
      OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
      OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
      OSSL_PARAM_END};
  return (void)library, names;
}

static int get(void *object, OSSL_PARAM params[]) {
  const key *k = object;
  const uint8_t *public_key = k->has_public ? k->public_key : NULL;
  const int signs = k->curve == ED25519;

  return give_number(params, OSSL_PKEY_PARAM_BITS, signs ? 256 : 253) &&
         give_number(params, OSSL_PKEY_PARAM_SECURITY_BITS, 128) &&
         give_number(params, "security-category", 0) && /* against quantum computers */
         give_number(params, OSSL_PKEY_PARAM_MAX_SIZE, signs ? 64 : KEY_BYTES) &&
         give_bytes(params, OSSL_PKEY_PARAM_PUB_KEY, public_key, KEY_BYTES) &&
         give_bytes(params, OSSL_PKEY_PARAM_PRIV_KEY, k->secret, KEY_BYTES) &&
         (signs ? give_text(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST, "")
                : give_bytes(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, public_key, KEY_BYTES));
}

static const OSSL_PARAM *settable(void *library) {
  static const OSSL_PARAM names[] = {
      OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0), OSSL_PARAM_END};
  return (void)library, names;
}

/* This is how TLS hands over the other side's share. */
static int set(void *k, const OSSL_PARAM params[]) {
  const OSSL_PARAM *p = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY);
  return !p || set_public(k, p);
}

/* clang-format off */
#define FOR_BOTH_CURVES \
  OFFER(KEYMGMT_FREE, key_free), OFFER(KEYMGMT_DUP, key_dup), \
  OFFER(KEYMGMT_HAS, has), OFFER(KEYMGMT_MATCH, match), OFFER(KEYMGMT_VALIDATE, validate), \
  OFFER(KEYMGMT_IMPORT, import), OFFER(KEYMGMT_IMPORT_TYPES, halves), \
  OFFER(KEYMGMT_EXPORT, export), OFFER(KEYMGMT_EXPORT_TYPES, halves), \
  OFFER(KEYMGMT_GET_PARAMS, get), OFFER(KEYMGMT_GETTABLE_PARAMS, gettable), \
  OFFER(KEYMGMT_GEN, generate), OFFER(KEYMGMT_GEN_CLEANUP, generation_free), \
  OFFER(KEYMGMT_GEN_SET_PARAMS, generation_set), \
  OFFER(KEYMGMT_GEN_SETTABLE_PARAMS, generation_settable)

const OSSL_DISPATCH x25519_keys[] = {
    OFFER(KEYMGMT_NEW, new_x25519), OFFER(KEYMGMT_GEN_INIT, generation_begin_x25519),
    OFFER(KEYMGMT_SET_PARAMS, set), OFFER(KEYMGMT_SETTABLE_PARAMS, settable), FOR_BOTH_CURVES, {0}};
const OSSL_DISPATCH ed25519_keys[] = {
    OFFER(KEYMGMT_NEW, new_ed25519), OFFER(KEYMGMT_GEN_INIT, generation_begin_ed25519),
    FOR_BOTH_CURVES, {0}};
/* clang-format on */
