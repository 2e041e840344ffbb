/* What the worker needs to know about an operation. Each crypto_*.c defines it for one. */
#ifndef PACE25519_OPERATION_H
#define PACE25519_OPERATION_H

#include <stddef.h>

/* The longest message of a checksum. */
#define CHECKSUM_BYTES 4096
/* For timing, the key buffer has this many bytes, and the others this many beyond the message. */
#define SPARE_BYTES 256

/* Every function of every operation fits this shape. */
typedef struct {
  unsigned char *out, *in, *key;
  unsigned long long out_length, in_length;
  size_t items;    /* how many signatures, or other jobs, one call handles */
  size_t position; /* which call of the turn this is; prepare may change it, for call */
} arguments;

typedef struct {
  const char *name;
  /* Makes fresh, valid inputs for a message of in_length bytes. */
  void (*prepare)(arguments *);
  /* 0 on success. */
  int (*call)(arguments *);
} function;

/* Each ends with a null name. The weak ones are linked in only where they apply. */
extern const function functions[];
extern const function batch_functions[] __attribute__((weak));
extern const function prepared_functions[] __attribute__((weak));
extern const function at_once_functions[] __attribute__((weak));

/* Only a peer has these. The second lets it make its key objects before the clock starts. */
const char *peer_version(void) __attribute__((weak));
void peer_prepare(const char *job, const arguments *a) __attribute__((weak));

/* Ends the program if there is none. */
const function *find_function(const char *name);

/* One round of the checksum, with a message of at most max_length bytes. 0 on success. */
int checksum_round(size_t max_length);

#endif
