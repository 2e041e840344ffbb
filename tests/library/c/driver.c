/* Calls the library as standard input says, one line of output for each request. Every buffer
   touches a guard page, and all runs on a thread with 64 KiB of stack. Bytes are written in hex
   after their length. Link with --wrap=malloc,--wrap=syscall.

     backend | random | break NOTHING|MALLOC|GETRANDOM|INTERRUPTS | draws
     sign SEED MESSAGE | spoiled SEED FIRST END BYTE | wipe BYTES | cancel KEY SIGNATURE MESSAGE
     x25519 SECRET POINT | verify RULE COUNT (KEY SIGNATURE MESSAGE)...
     sign_many COUNT (SEED MESSAGE)... | x25519_many SECRETS POINTS | convert SEED KEY
     variant PREHASHED SEED MESSAGE CONTEXT | misuse | no_counter */
#define _GNU_SOURCE
#include <errno.h>
#include <pace25519.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/types.h>

#include "fail.h"
#include "guard.h"

#ifndef STACK
#define STACK 65536
#endif

enum { MOST_ENTRIES = 2500 };

static char broken[16];
static unsigned long draws;
static int guard_after, returned;
static guarded buffers[3 * MOST_ENTRIES + 1];
static size_t buffer_count;

void *__real_malloc(size_t size);
long __real_syscall(long number, ...);

void *__wrap_malloc(size_t size) {
  return strcmp(broken, "MALLOC") == 0 ? NULL : __real_malloc(size);
}

/* The library's one system call is getrandom. */
long __wrap_syscall(long number, void *x, size_t size, unsigned flags) {
  const int interrupting = strcmp(broken, "INTERRUPTS") == 0;
  draws++;
  if (strcmp(broken, "GETRANDOM") == 0 || (interrupting && draws % 2)) {
    memset(x, interrupting ? 1 : 0, size); /* with coefficients of 0, every forgery would pass */
    errno = interrupting ? EINTR : ENOSYS;
    return -1;
  }
  return __real_syscall(number, x, interrupting && size > 5 ? 5 : size, flags);
}

static uint8_t *room(size_t size) {
  buffers[buffer_count] = guard_allocate(size, guard_after);
  return buffers[buffer_count++].bytes;
}

static int word(char text[16]) { return scanf(" %15s ", text) == 1; }

static size_t number(void) {
  char text[16];
  if (!word(text)) fail("the request is cut short");
  return strtoul(text, NULL, 10);
}

/* Null for no bytes. */
static uint8_t *bytes(size_t *length) {
  const size_t size = number();
  uint8_t *x = size ? room(size) : NULL;
  for (size_t i = 0; i < size; i++) {
    char digits[3] = {0};
    if (fread(digits, 1, 2, stdin) != 2) fail("the request is cut short");
    x[i] = (uint8_t)strtoul(digits, NULL, 16);
  }
  if (length) *length = size;
  return x;
}

static void show(const uint8_t *x, size_t size) {
  for (size_t i = 0; i < size; i++) printf("%02x", x[i]);
  putchar(' ');
}

static void sign(void) {
  size_t length;
  const uint8_t *seed = bytes(NULL), *message = bytes(&length);
  uint8_t *key = room(32), *signature = room(64);
  pace25519_signer *signer = (void *)room(sizeof *signer), copy;

  pace25519_signer_from_seed(signer, key, seed);
  copy = *signer;
  pace25519_signer_wipe(signer);
  if (pace25519_sign(signature, &copy, message, length)) fail("signing fails");
  show(key, 32), show(signature, 64), show((uint8_t *)signer, sizeof *signer);
}

/* Signs with a signer in which a range of bytes is overwritten. */
static void sign_spoiled(void) {
  const uint8_t *seed = bytes(NULL);
  const size_t first = number(), end = number();
  uint8_t *key = room(32), *signature = memset(room(64), 1, 64);
  pace25519_signer *signer = (void *)room(sizeof *signer);

  pace25519_signer_from_seed(signer, key, seed);
  memset((uint8_t *)signer + first, (int)number(), end - first);
  printf("%d ", pace25519_sign(signature, signer, key, 32));
  show(signature, 64);
}

static void wipe(void) {
  size_t length;
  uint8_t *memory = bytes(&length);
  pace25519_wipe(memory, length);
  putchar('=');
  show(memory, length);
}

static void *call_while_cancelled(void *entry) {
  static pace25519_entry entries[64];
  uint8_t secret[32];
  for (size_t i = 0; i < 64; i++) entries[i] = *(pace25519_entry *)entry;
  pthread_cancel(pthread_self());
  returned += pace25519_verify_batch(NULL, entries, 64, PACE25519_RFC8032) == 0;
  returned += pace25519_random_secret(secret) == 0;
  pthread_testcancel();
  return NULL;
}

/* How many calls returned with a cancellation pending, and whether it then took effect. */
static void cancel(void) {
  pace25519_entry e;
  pthread_t thread;
  void *result;
  e.public_key = bytes(NULL), e.signature = bytes(NULL), e.message = bytes(&e.length);
  if (pthread_create(&thread, NULL, call_while_cancelled, &e) || pthread_join(thread, &result))
    fail("no thread");
  printf("%d %d", returned, result == PTHREAD_CANCELED);
}

/* The last result is written over the secret. */
static void x25519(void) {
  uint8_t *secret = bytes(NULL), *point = bytes(NULL), *out = room(32);
  pace25519_x25519_public(out, secret);
  show(out, 32);
  memset(out, 1, 32);
  const int status = pace25519_x25519(out, secret, point);
  printf("%d ", status);
  show(out, 32);
  if (pace25519_x25519(secret, secret, point) != status) fail("the status changes");
  show(secret, 32);
}

/* 1 or 0, or without a verifier K for a refused key and M for no memory. */
static int from_verifier(const pace25519_entry *e, pace25519_rule rule) {
  errno = 0;
  pace25519_verifier *verifier = pace25519_verifier_new(e->public_key, rule);
  const int cause = errno == EINVAL ? 'K' : errno == ENOMEM ? 'M' : '?';
  const int status = pace25519_verifier_verify(verifier, e->signature, e->message, e->length);
  const int verdict = verifier || status != -1 ? '1' + status : cause;
  pace25519_verifier_free(verifier);
  return verdict;
}

/* In pieces of 0, 1, 3, 7 bytes and so on. */
static void feed(pace25519_stream *stream, const uint8_t *message, size_t length) {
  for (size_t at = 0, size = 0; at < length; at += size, size = 2 * size + 1)
    pace25519_stream_update(stream, message + at, size < length - at ? size : length - at);
}

static int alone_and_in_a_stream(const pace25519_entry *e, pace25519_rule rule) {
  const int status = pace25519_verify(e->signature, e->public_key, e->message, e->length, rule);
  pace25519_stream stream;
  pace25519_verify_begin(&stream, e->signature, e->public_key, rule);
  feed(&stream, e->message, e->length);
  return pace25519_verify_end(&stream) == status ? '1' + status : '?';
}

/* The verdicts alone, from verifiers and from a batch; then its status, with and without verdicts.
 */
static void verify(void) {
  static pace25519_entry entries[MOST_ENTRIES];
  const pace25519_rule rule = (pace25519_rule)number();
  const size_t count = number();
  if (count > MOST_ENTRIES) fail("too many entries");

  uint8_t *valid = memset(room(count), 7, count);
  for (pace25519_entry *e = entries; e < entries + count; e++) {
    e->public_key = bytes(NULL), e->signature = bytes(NULL), e->message = bytes(&e->length);
  }
  putchar('=');
  for (const pace25519_entry *e = entries; e < entries + count; e++)
    putchar(alone_and_in_a_stream(e, rule));
  printf(" =");
  for (size_t i = 0; i < count; i++) putchar(from_verifier(&entries[i], rule));
  printf(" =");
  const int status = pace25519_verify_batch(valid, count ? entries : NULL, count, rule);
  for (size_t i = 0; i < count; i++) putchar('0' + valid[i]);
  printf(" %d %d", status, pace25519_verify_batch(NULL, entries, count, rule));
}

/* An empty seed stands for a wiped signer. */
static void sign_many(void) {
  static pace25519_request requests[MOST_ENTRIES / 2];
  const size_t count = number();
  pace25519_signer *signers = memset(room(count * sizeof *signers), 0, count * sizeof *signers);
  uint8_t key[32], *signatures = memset(room(64 * count), 1, 64 * count);

  for (size_t i = 0; i < count; i++) {
    const uint8_t *seed = bytes(NULL);
    if (seed) pace25519_signer_from_seed(&signers[i], key, seed);
    requests[i].signer = &signers[i], requests[i].message = bytes(&requests[i].length);
  }
  printf("%d =", pace25519_sign_many((void *)signatures, requests, count));
  show(signatures, 64 * count);
}

/* The shared secrets replace the points, and the public keys the secrets. */
static void x25519_many(void) {
  size_t size;
  void *secrets = bytes(&size), *points = bytes(NULL);
  printf("%d =", pace25519_x25519_many(points, secrets, points, size / 32));
  show(points, size);
  pace25519_x25519_public_many(secrets, secrets, size / 32);
  putchar('='), show(secrets, size);
}

static void convert(void) {
  uint8_t *seed = bytes(NULL), *key = bytes(NULL);
  pace25519_x25519_secret_from_seed(seed, seed);
  printf("%d ", pace25519_x25519_public_from_ed25519(key, key));
  show(seed, 32), show(key, 32);
}

/* The status and the signature. Then its verdicts under each rule, as a plain signature, and under
   a context that is one byte shorter. */
static void variant(void) {
  const size_t prehashed = number();
  size_t length, size;
  const uint8_t *seed = bytes(NULL), *message = bytes(&length), *context = bytes(&size);
  uint8_t key[32], *signature = memset(room(64), 1, 64), *digest = room(64);
  pace25519_signer signer;
  pace25519_stream stream;

  pace25519_signer_from_seed(&signer, key, seed);
  pace25519_prehash_begin(&stream), feed(&stream, message, length);
  pace25519_prehash_end(digest, &stream);
  printf("%d ", prehashed ? pace25519_sign_ph(signature, &signer, digest, context, size)
                          : pace25519_sign_ctx(signature, &signer, message, length, context, size));
  show(signature, 64);
  for (unsigned i = 0; i < 5; i++) {
    const pace25519_rule rule = (pace25519_rule)(i % 4);
    const size_t used = size - i / 4;
    putchar('1' + (prehashed ? pace25519_verify_ph(signature, key, digest, context, used, rule)
                             : pace25519_verify_ctx(signature, key, message, length, context, used,
                                                    rule)));
  }
  putchar('1' + pace25519_verify(signature, key, message, length, PACE25519_RFC8032));
}

/* The statuses of a stream that is used rightly, ended twice, never begun, and begun for the other
   purpose; then of signing and verifying the digest of one that was begun for verifying. */
static void misuse(void) {
  uint8_t key[32] = {0}, signature[64], digest[64];
  pace25519_stream stream;
  pace25519_signer signer;

  pace25519_signer_from_seed(&signer, key, key);
  if (pace25519_sign(signature, &signer, NULL, 0)) fail("signing fails");
  pace25519_verify_begin(&stream, signature, key, PACE25519_RFC8032);
  for (int i = 0; i < 2; i++) printf("%d ", pace25519_verify_end(&stream));
  memset(&stream, 0xff, sizeof stream), pace25519_stream_update(&stream, key, 32);
  printf("%d ", pace25519_verify_end(&stream));
  pace25519_verify_begin(&stream, signature, key, PACE25519_RFC8032);
  pace25519_prehash_begin(&stream);
  printf("%d ", pace25519_verify_end(&stream));
  pace25519_verify_begin(&stream, signature, key, PACE25519_RFC8032);
  pace25519_prehash_end(digest, &stream);
  printf("%d ", pace25519_sign_ph(signature, &signer, digest, NULL, 0));
  printf("%d ", pace25519_verify_ph(signature, key, digest, NULL, 0, PACE25519_ZIP215));
}

static void random_secret(void) {
  uint8_t *secret = memset(room(32), 1, 32);
  const int status = pace25519_random_secret(secret);
  printf("%d %d ", status, status && errno == ENOSYS);
  show(secret, 32);
}

static void *serve(void *unused) {
  for (char request[16]; word(request); guard_after = !guard_after) {
    if (strcmp(request, "backend") == 0) printf("%s", pace25519_backend());
    else if (strcmp(request, "draws") == 0) printf("%lu", draws);
    else if (strcmp(request, "break") == 0) word(broken);
    else if (strcmp(request, "random") == 0) random_secret();
    else if (strcmp(request, "sign") == 0) sign();
    else if (strcmp(request, "spoiled") == 0) sign_spoiled();
    else if (strcmp(request, "wipe") == 0) wipe();
    else if (strcmp(request, "cancel") == 0) cancel();
    else if (strcmp(request, "x25519") == 0) x25519();
    else if (strcmp(request, "verify") == 0) verify();
    else if (strcmp(request, "sign_many") == 0) sign_many();
    else if (strcmp(request, "x25519_many") == 0) x25519_many();
    else if (strcmp(request, "convert") == 0) convert();
    else if (strcmp(request, "variant") == 0) variant();
    else if (strcmp(request, "misuse") == 0) misuse();
    else if (strcmp(request, "no_counter") == 0) printf("%d", prctl(PR_SET_TSC, PR_TSC_SIGSEGV));
    else fail("an unknown request");
    putchar('\n');
    while (buffer_count) guard_free(buffers[--buffer_count]);
  }
  return unused;
}

int main(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  /* Where the least is more than that, as on aarch64, the default stays. */
  if (pthread_attr_init(&attributes) == 0) pthread_attr_setstacksize(&attributes, STACK);
  return pthread_create(&thread, &attributes, serve, NULL) || pthread_join(thread, NULL);
}
