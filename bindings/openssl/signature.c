/* Ed25519 and its two variants, with OpenSSL's own verdicts. */
#include <string.h>
#include <strings.h>

#include "provider.h"

/* OpenSSL's names for these parameters, which its headers have from 3.2 on. */
#define INSTANCE "instance"
#define CONTEXT "context-string"

typedef enum { PLAIN, WITH_CONTEXT, PREHASHED, VARIANTS } variant;

typedef struct {
  key *key;
  variant variant;
  int given_digest; /* in place of the message */
  uint8_t context[PACE25519_CONTEXT_MAX_BYTES];
  size_t context_length;
} signing;

static void *create(void *library, const char *properties) {
  return (void)library, (void)properties, OPENSSL_zalloc(sizeof(signing));
}

static void destroy(void *object) {
  signing *s = object;
  if (s) key_free(s->key);
  OPENSSL_free(s);
}

static void *duplicate(void *object) {
  const signing *from = object;
  signing *s = OPENSSL_memdup(from, sizeof *s);
  if (s && from->key && !(s->key = key_dup(from->key, OSSL_KEYMGMT_SELECT_KEYPAIR)))
    return destroy(s), NULL;
  return s;
}

static const OSSL_PARAM *settable(void *object, void *library) {
  static const OSSL_PARAM names[] = {OSSL_PARAM_utf8_string(INSTANCE, NULL, 0),
                                     OSSL_PARAM_octet_string(CONTEXT, NULL, 0), OSSL_PARAM_END};
  return (void)object, (void)library, names;
}

static int set_variant(signing *s, const OSSL_PARAM *p) {
  static const char *const names[VARIANTS] = {"Ed25519", "Ed25519ctx", "Ed25519ph"};
  char name[16], *place = name;

  if (!OSSL_PARAM_get_utf8_string(p, &place, sizeof name)) return 0;
  for (variant v = PLAIN; v < VARIANTS; v++) {
    if (strcasecmp(name, names[v]) == 0) return s->variant = v, 1;
  }
  return REFUSE(NOT_SUPPORTED);
}

static int set(void *object, const OSSL_PARAM params[]) {
  const OSSL_PARAM *instance = OSSL_PARAM_locate_const(params, INSTANCE);
  const OSSL_PARAM *context = OSSL_PARAM_locate_const(params, CONTEXT);
  signing *s = object;
  void *place = s->context;

  if (instance && !set_variant(s, instance)) return 0;
  if (!context ||
      OSSL_PARAM_get_octet_string(context, &place, sizeof s->context, &s->context_length))
    return 1;
  s->context_length = 0;
  return 0;
}

static const OSSL_PARAM *gettable(void *object, void *library) {
  static const OSSL_PARAM names[] = {
      OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
  return (void)object, (void)library, names;
}

/* Certificates need RFC 8410's identifier: a sequence that holds the number 1.3.101.112. */
static int get(void *object, OSSL_PARAM params[]) {
  static const uint8_t identifier[] = {0x30, 5, 0x06, 3, 43, 101, 112};
  (void)object;
  return give_bytes(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID, identifier, sizeof identifier);
}

/* Without a key, it begins again with the last one. */
static int begin_on_message(void *object, void *k, const OSSL_PARAM params[]) {
  signing *s = object;

  if (!k && !s->key) return REFUSE(NO_KEY_SET);
  if (k) {
    *s = (signing){.key = s->key};
    if (!key_keep(&s->key, k, OSSL_KEYMGMT_SELECT_KEYPAIR)) return 0;
  }
  return set(s, params);
}

static int begin_with_hash(void *s, const char *hash, void *k, const OSSL_PARAM params[]) {
  return hash && *hash ? REFUSE(INVALID_DIGEST) : begin_on_message(s, k, params);
}

static int begin_on_digest(void *object, void *k, const OSSL_PARAM params[]) {
  signing *s = object;
  return s->given_digest = begin_on_message(s, k, params);
}

/* Refuses what the variant does not allow. For Ed25519ph, it gives the digest. */
static int read_message(uint8_t digest[64], const signing *s, const uint8_t *message,
                        size_t length) {
  pace25519_stream stream;

  if (s->variant != PREHASHED) {
    const int fitting = !s->given_digest && (s->variant == PLAIN) == (s->context_length == 0);
    return fitting || REFUSE(INVALID_DATA);
  }
  if (s->given_digest) {
    if (length != PACE25519_DIGEST_BYTES) return REFUSE(INVALID_DIGEST_LENGTH);
    memcpy(digest, message, length);
    return 1;
  }
  pace25519_prehash_begin(&stream);
  pace25519_stream_update(&stream, message, length);
  pace25519_prehash_end(digest, &stream);
  return 1;
}

static int sign(void *object, unsigned char *out, size_t *out_length, size_t room,
                const unsigned char *message, size_t length) {
  const signing *s = object;
  uint8_t digest[PACE25519_DIGEST_BYTES];

  if (!out) return *out_length = PACE25519_SIGNATURE_BYTES, 1;
  if (room < PACE25519_SIGNATURE_BYTES) return REFUSE(OUTPUT_BUFFER_TOO_SMALL);
  if (!s->key->secret) return REFUSE(NOT_A_PRIVATE_KEY);
  if (!read_message(digest, s, message, length)) return 0;

  const pace25519_signer *signer = &s->key->secret->signer;
  const int status =
      s->variant == PLAIN ? pace25519_sign(out, signer, message, length)
      : s->variant == WITH_CONTEXT
          ? pace25519_sign_ctx(out, signer, message, length, s->context, s->context_length)
          : pace25519_sign_ph(out, signer, digest, s->context, s->context_length);
  if (status) return REFUSE(FAILED_TO_SIGN);
  return *out_length = PACE25519_SIGNATURE_BYTES, 1;
}

static int verify(void *object, const unsigned char *signature, size_t signature_length,
                  const unsigned char *message, size_t length) {
  const signing *s = object;
  const uint8_t *a = s->key->public_key;
  const pace25519_rule rule = PACE25519_OPENSSL;
  uint8_t digest[PACE25519_DIGEST_BYTES];

  if (!s->key->has_public) return REFUSE(NOT_A_PUBLIC_KEY);
  if (signature_length != PACE25519_SIGNATURE_BYTES || !read_message(digest, s, message, length))
    return 0;
  if (s->variant == PLAIN) return !pace25519_verify(signature, a, message, length, rule);
  if (s->variant == WITH_CONTEXT)
    return !pace25519_verify_ctx(signature, a, message, length, s->context, s->context_length,
                                 rule);
  return !pace25519_verify_ph(signature, a, digest, s->context, s->context_length, rule);
}

#ifdef OSSL_FUNC_SIGNATURE_QUERY_KEY_TYPES
static const char **key_types(void) {
  static const char *names[] = {"ED25519", NULL};
  return names;
}
#endif

const OSSL_DISPATCH ed25519_signature[] = {OFFER(SIGNATURE_NEWCTX, create),
                                           OFFER(SIGNATURE_FREECTX, destroy),
                                           OFFER(SIGNATURE_DUPCTX, duplicate),
                                           OFFER(SIGNATURE_SET_CTX_PARAMS, set),
                                           OFFER(SIGNATURE_SETTABLE_CTX_PARAMS, settable),
                                           OFFER(SIGNATURE_GET_CTX_PARAMS, get),
                                           OFFER(SIGNATURE_GETTABLE_CTX_PARAMS, gettable),
                                           OFFER(SIGNATURE_DIGEST_SIGN_INIT, begin_with_hash),
                                           OFFER(SIGNATURE_DIGEST_SIGN, sign),
                                           OFFER(SIGNATURE_DIGEST_VERIFY_INIT, begin_with_hash),
                                           OFFER(SIGNATURE_DIGEST_VERIFY, verify),
                                           OFFER(SIGNATURE_SIGN_INIT, begin_on_digest),
                                           OFFER(SIGNATURE_SIGN, sign),
                                           OFFER(SIGNATURE_VERIFY_INIT, begin_on_digest),
                                           OFFER(SIGNATURE_VERIFY, verify),
#ifdef OSSL_FUNC_SIGNATURE_QUERY_KEY_TYPES /* from OpenSSL 3.4 on */
                                           OFFER(SIGNATURE_QUERY_KEY_TYPES, key_types),
                                           OFFER(SIGNATURE_SIGN_MESSAGE_INIT, begin_on_message),
                                           OFFER(SIGNATURE_VERIFY_MESSAGE_INIT, begin_on_message),
#endif
                                           {0}};
