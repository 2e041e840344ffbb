/* Signs a file of any size, or verifies its signature.

     cc sign_file.c $(pkg-config --cflags --libs pace25519) -o sign_file
     ./sign_file keygen SEED PUBLIC_KEY
     ./sign_file sign SEED FILE SIGNATURE
     ./sign_file verify PUBLIC_KEY FILE SIGNATURE

   The exit status is 0 for success, 1 for an invalid signature, and 2 for any other failure. */
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include <errno.h>
#include <fcntl.h>
#include <pace25519.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static uint8_t seed[PACE25519_SEED_BYTES];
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

/* Ed25519 reads a message twice to sign it. Mapped, a file of any size needs no memory of its own.
 */
static void sign(uint8_t signature[64], const char *path) {
  struct stat about;
  const int file = open(path, O_RDONLY);
  if (file < 0 || fstat(file, &about)) fail(path, strerror(errno));

  const size_t length = (size_t)about.st_size;
  uint8_t byte;
  /* Pipes and the files of /proc have content, but a size of 0. */
  if ((off_t)length != about.st_size || (!length && read(file, &byte, 1) != 0))
    fail(path, "cannot be mapped into memory");
  const void *message = length ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
  if (message == MAP_FAILED) fail(path, strerror(errno));
  if (pace25519_sign(signature, &signer, message, length)) fail(path, "changed during signing");
}

/* Verifying takes one pass, so this works on a pipe too. */
static int is_valid(const uint8_t signature[64], const uint8_t public_key[32], const char *path) {
  static uint8_t piece[65536];
  pace25519_stream stream;
  FILE *file = fopen(path, "rb");
  if (!file) fail(path, strerror(errno));

  pace25519_verify_begin(&stream, signature, public_key, PACE25519_RFC8032);
  while (!feof(file)) {
    pace25519_stream_update(&stream, piece, fread(piece, 1, sizeof piece, file));
    if (ferror(file)) fail(path, strerror(errno));
  }
  fclose(file);
  return pace25519_verify_end(&stream) == 0;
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
  uint8_t public_key[PACE25519_PUBLIC_KEY_BYTES], signature[PACE25519_SIGNATURE_BYTES];
  int invalid = 0;

  atexit(wipe_secrets);
  if (argc == 4 && strcmp(argv[1], "keygen") == 0) {
    if (pace25519_random_secret(seed)) fail("no randomness", strerror(errno));
    pace25519_signer_from_seed(&signer, public_key, seed);
    write_new(argv[2], seed, sizeof seed, 0600);
    write_new(argv[3], public_key, sizeof public_key, 0644);
  } else if (argc == 5 && strcmp(argv[1], "sign") == 0) {
    read_exactly(argv[2], seed, sizeof seed);
    pace25519_signer_from_seed(&signer, public_key, seed);
    sign(signature, argv[3]);
    write_new(argv[4], signature, sizeof signature, 0644);
  } else if (argc == 5 && strcmp(argv[1], "verify") == 0) {
    read_exactly(argv[2], public_key, sizeof public_key);
    read_exactly(argv[4], signature, sizeof signature);
    invalid = !is_valid(signature, public_key, argv[3]);
    puts(invalid ? "INVALID" : "valid");
  } else {
    fail("usage",
         "keygen SEED PUBLIC_KEY | sign SEED FILE SIGNATURE | verify PUBLIC_KEY FILE SIGNATURE");
  }
  return invalid;
}
