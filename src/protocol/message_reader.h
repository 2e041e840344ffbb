/* Signing hashes the message twice, and another thread or process may change it in between. One
   nonce with two challenges reveals the key.

   So the hashes read only private copies. A message that fits in the room is copied once. A longer
   one is copied piece by piece in each pass, and each pass takes a fingerprint of its copies. */
#ifndef PACE25519_MESSAGE_READER_H
#define PACE25519_MESSAGE_READER_H

#include "fingerprint.h"
#include "sc.h"

#define reader_open CRYPTO_NAMESPACE(reader_open)
#define reader_hash CRYPTO_NAMESPACE(reader_hash)

enum {
  READER_PASSES = 2,
  READER_PREFIX = 128, /* what is left of a prefix after its whole blocks */
  READER_PIECE = 2048,
  READER_ROOM = READER_PIECE + FINGERPRINT_WORDS * sizeof(fingerprint)
};

typedef struct {
  const unsigned char *message;
  unsigned long long length;
  unsigned passes; /* so far */
  fingerprint seen[READER_PASSES];
  fingerprint *space; /* a prefix; then the whole message, or a piece and the fingerprints' key */
} message_reader;

/* The elements of the space for that message. A short one needs few, so little is to be wiped. */
static inline size_t reader_space(unsigned long long mlen) {
  const size_t room = mlen < READER_ROOM ? (size_t)mlen : READER_ROOM;
  return (READER_PREFIX + room + sizeof(fingerprint) - 1) / sizeof(fingerprint);
}

/* The fingerprints' key is derived from the secret. */
void reader_open(message_reader *reader, fingerprint space[], const unsigned char *m,
                 unsigned long long mlen, const unsigned char secret[32]);

/* One of the two passes: r = H(prefix, M) mod L.
   Unless `copy` is null it receives the M that was hashed. It must not start within the message,
   except at its first byte. */
void reader_hash(sc *r, message_reader *reader, const unsigned char *prefix, size_t prefix_size,
                 unsigned char *copy);

/* After both passes: 1 if they hashed the same M, else 0. */
static inline unsigned reader_was_steady(const message_reader *reader) {
  return fingerprint_same(&reader->seen[0], &reader->seen[1]);
}

#endif
