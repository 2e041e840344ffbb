/* X25519. */
#include "provider.h"

typedef struct {
  key *own, *peer;
} exchange;

static void *create(void *library) { return (void)library, OPENSSL_zalloc(sizeof(exchange)); }

static void destroy(void *object) {
  exchange *e = object;
  if (e) key_free(e->own), key_free(e->peer);
  OPENSSL_free(e);
}

static int begin(void *object, void *k, const OSSL_PARAM params[]) {
  exchange *e = object;
  (void)params;
  return k ? key_keep(&e->own, k, OSSL_KEYMGMT_SELECT_KEYPAIR) : REFUSE(MISSING_KEY);
}

static int set_peer(void *object, void *k) {
  exchange *e = object;
  return k ? key_keep(&e->peer, k, OSSL_KEYMGMT_SELECT_PUBLIC_KEY) : REFUSE(MISSING_KEY);
}

static void *duplicate(void *object) {
  const exchange *from = object;
  exchange *e = create(NULL);
  if (e && (!from->own || begin(e, from->own, NULL)) && (!from->peer || set_peer(e, from->peer)))
    return e;
  return destroy(e), NULL;
}

static int derive(void *object, unsigned char *shared, size_t *length, size_t room) {
  const exchange *e = object;

  if (!e->own || !e->own->secret || !e->peer || !e->peer->has_public) return REFUSE(MISSING_KEY);
  if (shared && room < KEY_BYTES) return REFUSE(OUTPUT_BUFFER_TOO_SMALL);
  if (shared && pace25519_x25519(shared, e->own->secret->bytes, e->peer->public_key))
    return REFUSE(FAILED_DURING_DERIVATION);
  *length = KEY_BYTES;
  return 1;
}

const OSSL_DISPATCH x25519_exchange[] = {OFFER(KEYEXCH_NEWCTX, create),
                                         OFFER(KEYEXCH_FREECTX, destroy),
                                         OFFER(KEYEXCH_DUPCTX, duplicate),
                                         OFFER(KEYEXCH_INIT, begin),
                                         OFFER(KEYEXCH_SET_PEER, set_peer),
                                         OFFER(KEYEXCH_DERIVE, derive),
                                         {0}};
