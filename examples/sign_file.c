/* Signs a file, or verifies its signature.

     cc sign_file.c $(pkg-config --cflags --libs pace25519) -o sign_file
     ./sign_file keygen SEED PUBLIC_KEY
     ./sign_file sign SEED FILE SIGNATURE
     ./sign_file verify PUBLIC_KEY FILE SIGNATURE

   The exit status is 0 for success, 1 for an invalid signature, and 2 for any other failure. */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <fcntl.h>
#include <pace25519.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint8_t seed[32];
static pace25519_signer signer;

/* Runs at every exit, after a failure too. */
static void wipe_secrets(void) {
  pace25519_wipe(seed, sizeof seed);
  pace25519_signer_wipe(&signer);
}

static void fail(const char *what, const char *why) {
  fprintf(stderr, "%s: %s\n", what, why);
  exit(2);
}

static uint8_t *read_file(const char *path, size_t *length) {
  FILE *file = fopen(path, "rb");
  uint8_t *content = NULL;
  if (!file) fail(path, strerror(errno));
  *length = 0;
  for (size_t room = 4096; !feof(file); room *= 2) {
    uint8_t *larger = realloc(content, room);
    if (!larger) fail(path, "too large for memory");
    content = larger;
    *length += fread(content + *length, 1, room - *length, file);
    if (ferror(file)) fail(path, strerror(errno));
  }
  fclose(file);
  return content;
}

/* Unbuffered, so that no copy of a seed stays in the C library's memory. */
static void read_exactly(const char *path, uint8_t *bytes, size_t size) {
  FILE *file = fopen(path, "rb");
  if (!file || setvbuf(file, NULL, _IONBF, 0)) fail(path, strerror(errno));
  const int exact = fread(bytes, 1, size, file) == size && getc(file) == EOF;
  if (ferror(file)) fail(path, strerror(errno));
  if (!exact) fail(path, "has the wrong length for a key or signature");
  fclose(file);
}

static void write_new(const char *path, const uint8_t *bytes, size_t size, mode_t mode) {
  const int file = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
  if (file < 0 || write(file, bytes, size) != (ssize_t)size || close(file))
    fail(path, strerror(errno));
}

int main(int argc, char **argv) {
  uint8_t public_key[32], signature[64], *message = NULL;
  size_t length;
  int invalid = 0;

  atexit(wipe_secrets);
  if (argc == 4 && strcmp(argv[1], "keygen") == 0) {
    if (pace25519_random_secret(seed)) fail("no randomness", strerror(errno));
    pace25519_signer_from_seed(&signer, public_key, seed);
    write_new(argv[2], seed, sizeof seed, 0600);
    write_new(argv[3], public_key, sizeof public_key, 0644);
  } else if (argc == 5 && strcmp(argv[1], "sign") == 0) {
    read_exactly(argv[2], seed, sizeof seed);
    message = read_file(argv[3], &length);
    pace25519_signer_from_seed(&signer, public_key, seed);
    if (pace25519_sign(signature, &signer, message, length)) fail(argv[3], "cannot be signed");
    write_new(argv[4], signature, sizeof signature, 0644);
  } else if (argc == 5 && strcmp(argv[1], "verify") == 0) {
    read_exactly(argv[2], public_key, sizeof public_key);
    message = read_file(argv[3], &length);
    read_exactly(argv[4], signature, sizeof signature);
    invalid = pace25519_verify(signature, public_key, message, length, PACE25519_RFC8032) != 0;
    puts(invalid ? "INVALID" : "valid");
  } else {
    fail("usage",
         "keygen SEED PUBLIC_KEY | sign SEED FILE SIGNATURE | verify PUBLIC_KEY FILE SIGNATURE");
  }
  free(message);
  return invalid;
}
