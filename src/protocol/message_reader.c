#include "message_reader.h"

#include "secret.h"
#include "sha512.h"

static unsigned char *piece_of(const message_reader *reader) {
  return (unsigned char *)reader->space + READER_PREFIX;
}

static fingerprint *key_of(const message_reader *reader) {
  return reader->space + (READER_PREFIX + READER_PIECE) / sizeof(fingerprint);
}

void reader_open(message_reader *reader, fingerprint space[], const unsigned char *m,
                 unsigned long long mlen, const unsigned char secret[32]) {
  /* It stands where a nonce's hash has the secret, so this key is no message's nonce. */
  static const unsigned char label[] = "pace25519: the key of a message's fingerprint";
  unsigned char digest[64];

  *reader = (message_reader){.message = m, .length = mlen, .space = space};
  if (mlen > READER_ROOM) {
    sha512_prefixed(digest, label, sizeof label, secret, 32);
    fingerprint_key_set(key_of(reader), digest);
  } else if (mlen) {
    secret_snapshot(piece_of(reader), m, (size_t)mlen);
  }
}

/* Asks for one block early, since the copy would otherwise wait for main memory. */
static void prefetch_block(const message_reader *reader, unsigned long long at) {
#ifdef __GNUC__
  if (at + FINGERPRINT_BLOCK > reader->length) return;
  for (size_t i = 0; i < FINGERPRINT_BLOCK; i += 64) __builtin_prefetch(reader->message + at + i);
#else
  (void)reader, (void)at;
#endif
}

/* Copies a piece of a long message into the buffer, and adds it to this pass's fingerprint. */
static void take_piece(message_reader *reader, unsigned long long at, size_t size) {
  unsigned char *piece = piece_of(reader);

  secret_snapshot(piece, reader->message + at, size);
  memset(piece + size, 0, READER_PIECE - size);
  for (size_t i = 0; i < size; i += FINGERPRINT_BLOCK) {
    prefetch_block(reader, at + READER_PIECE + i);
    fingerprint_add(&reader->seen[reader->passes], key_of(reader), piece + i, 1);
  }
}

void reader_hash(sc *r, message_reader *reader, const unsigned char *prefix, size_t prefix_size,
                 unsigned char *copy) {
  unsigned char *piece = piece_of(reader), digest[64];
  const int in_pieces = reader->length > READER_ROOM;
  sha512_state state;
  size_t size;

  sha512_begin(&state);
  prefix_size = sha512_add_prefix(&state, &prefix, prefix_size);
  unsigned char *start = memcpy(piece - prefix_size, prefix, prefix_size);
  for (unsigned long long at = 0;; at += size) {
    const unsigned long long left = reader->length - at;
    size = in_pieces && left > READER_PIECE ? READER_PIECE : (size_t)left;
    if (in_pieces) take_piece(reader, at, size);
    if (copy) memcpy(copy + at, piece, size);
    if (size == left) break;
    /* The prefix shifts the blocks, so the piece's last bytes are the next one's prefix. */
    sha512_add_blocks(&state, start, READER_PIECE);
    memcpy(start, start + READER_PIECE, prefix_size);
  }
  sha512_end(digest, &state, NULL, 0, start, prefix_size + size);
  sc_from_wide_bytes(r, digest);
  reader->passes++;
}
