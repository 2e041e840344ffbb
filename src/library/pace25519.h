/* libpace25519: Ed25519 signatures (RFC 8032) and X25519 key agreement (RFC 7748).

   Build against it with `pkg-config --cflags --libs pace25519`. The code has had no outside audit.

   For every function:
   - There is nothing to initialise. The first call picks the code for this CPU.
   - It may be called from many threads at once, and after fork. It is no cancellation point.
   - It runs on a thread with 64 KiB of stack.
   - Byte arrays may have any alignment. A message, context or array may be null when its length
     is 0, and a longer one takes no more memory. No other pointer may be null unless that is
   stated.

   No branch or memory address depends on a seed, a signer, a message being signed, or either input
   of X25519, and none of these is left in a register or on the stack. Verification takes variable
   time, so its keys, signatures and messages must be public. */
#ifndef PACE25519_H
#define PACE25519_H

#include <stddef.h>
#include <stdint.h>

#define PACE25519_VERSION "0.3.0"
#define PACE25519_VERSION_MAJOR 0
#define PACE25519_VERSION_MINOR 3
#define PACE25519_VERSION_PATCH 0

#define PACE25519_SEED_BYTES 32
#define PACE25519_PUBLIC_KEY_BYTES 32
#define PACE25519_SIGNATURE_BYTES 64
#define PACE25519_DIGEST_BYTES 64
#define PACE25519_CONTEXT_MAX_BYTES 255
#define PACE25519_X25519_BYTES 32 /* a secret, a public key or a shared secret */

#ifdef __cplusplus
extern "C" {
#endif

/* The header's names stay visible in a build that hides all others. */
#ifdef __GNUC__
#pragma GCC visibility push(default)
#define PACE25519_MUST_USE __attribute__((__warn_unused_result__))
#else
#define PACE25519_MUST_USE
#endif

/* ---- Secrets ---- */

/* Takes 32 bytes from the operating system, for a seed or an X25519 secret. Early in a boot it
   waits until the system has gathered enough entropy. Returns 0, or -1 with errno set and the 32
   bytes zeroed. */
PACE25519_MUST_USE int pace25519_random_secret(uint8_t secret[32]);

/* Overwrites the memory with zeros, in a way that no compiler removes. Use it on seeds, X25519
   secrets and shared secrets. The memory may be null when its length is 0. */
void pace25519_wipe(void *memory, size_t length);

/* ---- Signing ---- */

/* A secret key, ready for signing. The caller owns it, and may copy it or share it between threads.
   It is made only from a seed, so its secret and public halves cannot disagree. Its layout is
   private: store the seed, not the signer. */
typedef struct {
  uint64_t opaque[16];
} pace25519_signer;

/* Derives the signer and its public key from a seed, which RFC 8032 calls the private key. */
void pace25519_signer_from_seed(pace25519_signer *signer, uint8_t public_key[32],
                                const uint8_t seed[32]);

/* pace25519_wipe, on the whole signer. It signs nothing afterwards. */
void pace25519_signer_wipe(pace25519_signer *signer);

/* Writes the detached signature, which may overlap the message, and returns 0. The same signer and
   message always give the same signature.

   Returns -1 and writes 64 zeros if the signer is wiped or was never made. If the message changes
   during the call, as a mapped file can, it either fails in the same way or signs one reading of
   the message. The key stays safe. */
int pace25519_sign(uint8_t signature[64], const pace25519_signer *signer, const uint8_t *message,
                   size_t length);

/* One message to sign. */
typedef struct {
  const pace25519_signer *signer;
  const uint8_t *message;
  size_t length;
} pace25519_request;

/* pace25519_sign for each request, in less time. Returns -1 if that would fail for any, and else 0.
   The others are still signed. A signature may overlap its own request's message. Messages above
   704 bytes are signed one by one. */
int pace25519_sign_many(uint8_t signatures[][64], const pace25519_request requests[], size_t count);

/* ---- Verifying ---- */

/* Which signatures (R, S) are valid under a public key A. Every rule accepts every honest signature
   and requires S < L. The first two test 8SB = 8R + 8H(R, A, M)A, and the others SB = R + H(R, A,
   M)A. An encoding is not canonical if it has y >= p, or x = 0 with the sign bit set. The hash
   takes the bytes as given.

   PACE25519_RFC8032    A and R must be canonical, and neither may have small order. So an unset key
                        of 32 zeros accepts nothing. Use this unless you must agree with others.
   PACE25519_ZIP215     The rule of consensus systems such as Zcash. A and R may have small order,
                        and need not be canonical.
   PACE25519_LIBSODIUM  The verdicts of libsodium 1.0.18 to 1.0.22. A and R are as in the first.
   PACE25519_OPENSSL    The verdicts of OpenSSL 3.0. A and R may have small order, and only R must
                        be canonical.

   Where a key may have small order, anyone can sign anything under such a key. Any other value
   refuses every signature. Under one rule, a signature gets the same verdict alone, in a stream, in
   a batch and from a verifier. */
typedef enum {
  PACE25519_RFC8032,
  PACE25519_ZIP215,
  PACE25519_LIBSODIUM,
  PACE25519_OPENSSL
} pace25519_rule;

/* Returns 0 if the signature is valid, else -1. */
PACE25519_MUST_USE int pace25519_verify(const uint8_t signature[64], const uint8_t public_key[32],
                                        const uint8_t *message, size_t length, pace25519_rule rule);

/* One signature of a batch: 64 bytes, 32 bytes, and the message. */
typedef struct {
  const uint8_t *signature, *public_key, *message;
  size_t length;
} pace25519_entry;

/* Returns 0 if all entries are valid, or there are none, and else -1. Sets valid[i] to 1 if
   pace25519_verify accepts entry i, and else to 0. `valid` may be null, and so may `entries` when
   count is 0.

   From about eight entries on, this is faster than verifying each. It takes up to 1 MiB from
   malloc, and randomness from the operating system. Without either it verifies one by one: slower,
   never wrong. Whatever the entries are, it takes at most about 1.5 times as long as that. The
   chance that it accepts an invalid entry is below 2^-115. */
PACE25519_MUST_USE int pace25519_verify_batch(uint8_t valid[], const pace25519_entry entries[],
                                              size_t count, pace25519_rule rule);

/* A public key with a table of its multiples, for verifying many signatures under it. It takes up
   to 64 KiB from malloc, and may be shared between threads. */
typedef struct pace25519_verifier pace25519_verifier;

/* Returns null with errno set: EINVAL for a key or a rule that refuses every signature, and ENOMEM
   without memory. The key is copied. */
PACE25519_MUST_USE pace25519_verifier *pace25519_verifier_new(const uint8_t public_key[32],
                                                              pace25519_rule rule);

/* Returns what pace25519_verify would under the verifier's key and rule. A null verifier refuses
   every signature. */
PACE25519_MUST_USE int pace25519_verifier_verify(const pace25519_verifier *verifier,
                                                 const uint8_t signature[64],
                                                 const uint8_t *message, size_t length);

/* The verifier may be null. */
void pace25519_verifier_free(pace25519_verifier *verifier);

/* ---- Contexts and prehashing ---- */

/* RFC 8032's Ed25519ctx, whose signatures are valid only under the same context. It has 1 to 255
   bytes, and any other length gives -1. Otherwise these are as pace25519_sign and _verify. */
int pace25519_sign_ctx(uint8_t signature[64], const pace25519_signer *signer,
                       const uint8_t *message, size_t length, const uint8_t *context,
                       size_t context_length);
PACE25519_MUST_USE int pace25519_verify_ctx(const uint8_t signature[64],
                                            const uint8_t public_key[32], const uint8_t *message,
                                            size_t length, const uint8_t *context,
                                            size_t context_length, pace25519_rule rule);

/* RFC 8032's Ed25519ph, given the SHA-512 of the message. The context has 0 to 255 bytes. */
int pace25519_sign_ph(uint8_t signature[64], const pace25519_signer *signer,
                      const uint8_t digest[64], const uint8_t *context, size_t context_length);
PACE25519_MUST_USE int pace25519_verify_ph(const uint8_t signature[64],
                                           const uint8_t public_key[32], const uint8_t digest[64],
                                           const uint8_t *context, size_t context_length,
                                           pace25519_rule rule);

/* ---- Messages in pieces ---- */

/* Begin it for prehashing or for verifying, update it with each piece, and end it. After that it
   must be begun again. The caller owns it and may copy it. One thread may use it at a time. */
typedef struct {
  uint64_t opaque[48];
} pace25519_stream;

void pace25519_stream_update(pace25519_stream *stream, const uint8_t *piece, size_t length);

/* Computes the digest for Ed25519ph, and wipes the stream. If the stream was not begun for this,
   the digest is one that pace25519_sign_ph and pace25519_verify_ph refuse. */
void pace25519_prehash_begin(pace25519_stream *stream);
void pace25519_prehash_end(uint8_t digest[64], pace25519_stream *stream);

/* Plain Ed25519 can be verified in one pass, although it cannot be signed in one. The signature and
   the key are copied. The end returns what pace25519_verify would, or -1 if the stream was not
   begun for this. */
void pace25519_verify_begin(pace25519_stream *stream, const uint8_t signature[64],
                            const uint8_t public_key[32], pace25519_rule rule);
PACE25519_MUST_USE int pace25519_verify_end(pace25519_stream *stream);

/* ---- Key agreement ---- */

/* Any 32 bytes are a secret: both functions clamp a copy. The output may overlap an input. */
void pace25519_x25519_public(uint8_t public_key[32], const uint8_t secret[32]);

/* Always writes the result. Returns -1 if it is all zeros, as it is for a public key of small
   order, and else 0. Bit 255 of the public key is ignored. Hash the result before you use it as a
   key. */
PACE25519_MUST_USE int pace25519_x25519(uint8_t shared[32], const uint8_t secret[32],
                                        const uint8_t public_key[32]);

/* The same two for each element of the arrays, in less time. The output array may be an input
   array. The second returns -1 if any result is all zeros; the others are still right. */
void pace25519_x25519_public_many(uint8_t public_keys[][32], const uint8_t secrets[][32],
                                  size_t count);
PACE25519_MUST_USE int pace25519_x25519_many(uint8_t shared[][32], const uint8_t secrets[][32],
                                             const uint8_t public_keys[][32], size_t count);

/* The X25519 keys that belong to an Ed25519 key pair, with the same bytes as libsodium gives. The
   second returns -1 and writes zeros unless the key is the canonical encoding of a point of order
   L, as every honest key is. The output may overlap the input. */
void pace25519_x25519_secret_from_seed(uint8_t secret[32], const uint8_t seed[32]);
PACE25519_MUST_USE int pace25519_x25519_public_from_ed25519(uint8_t x25519_key[32],
                                                            const uint8_t public_key[32]);

/* ---- The chosen code ---- */

/* The name of the back end that does most jobs on this CPU, such as "amd64-avx2", in static memory.

   The environment variable PACE25519_BACKEND, read at the first call, picks a back end by name to
   do all jobs, for tests and comparisons. A name that is unknown or that the CPU cannot run is
   ignored, and so is the variable in a set-uid program. */
const char *pace25519_backend(void);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
