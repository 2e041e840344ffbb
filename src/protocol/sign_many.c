/* The three steps of sign.c, each taken for all the tasks before the next. */
#include "sign_many.h"

#include "ge_encoding.h"
#include "secret.h"

/* r[i] = H(the prefix before copy i, copy i) mod L */
OWN_FRAME static void hash_all(sc r[], const signing_task tasks[], size_t count,
                               size_t prefix_size) {
  for (size_t first = 0; first < count; first += SHA512_SEVERAL) {
    const size_t group = count - first < SHA512_SEVERAL ? count - first : SHA512_SEVERAL;
    const signing_task *task = tasks + first;
    sha512_padded inputs[SHA512_SEVERAL];
    unsigned char digests[SHA512_SEVERAL][64];

    for (size_t i = 0; i < group; i++)
      sha512_pad(&inputs[i], 0, NULL, 0, task[i].copy - prefix_size, prefix_size + task[i].length);
    sha512_several(digests, inputs, group);
    for (size_t i = 0; i < group; i++) sc_from_wide_bytes(&r[first + i], digests[i]);
  }
}

OWN_FRAME static void encode_base_multiples(unsigned char s[][64], const sc n[], size_t count) {
  ge_projective p[MANY];
  fe inverse[MANY];

  ge_base_mult_many(p, n, count);
  for (size_t i = 0; i < count; i++) inverse[i] = p[i].z;
  fe_invert_many(inverse, count);
  for (size_t i = 0; i < count; i++) ge_encode_given_inverse(s[i], &p[i], &inverse[i]);
}

int sign_many(const signing_task tasks[], size_t count) {
  unsigned char r_and_s[MANY][64];
  sc r[MANY], s[MANY];
  unsigned all_usable = 1;

  if (count == 0) return 0;
  /* 1. r = H(h_b, ..., h_2b-1, M) */
  for (size_t i = 0; i < count; i++) memcpy(tasks[i].copy - 32, tasks[i].key.secret.nonce_key, 32);
  hash_all(r, tasks, count, 32);

  /* 2. R = rB */
  encode_base_multiples(r_and_s, r, count);

  /* 3. S = r + H(R, A, M) a */
  for (size_t i = 0; i < count; i++)
    eddsa_challenge_prefix(tasks[i].copy - 64, r_and_s[i], tasks[i].key.public_key);
  hash_all(s, tasks, count, 64);
  for (size_t i = 0; i < count; i++) {
    sc_mul_add(&s[i], &s[i], &tasks[i].key.secret.a, &r[i]);
    sc_to_bytes(r_and_s[i] + 32, &s[i]);
    secret_copy_or_zero(tasks[i].signature, r_and_s[i], 64, tasks[i].usable);
    all_usable &= tasks[i].usable;
  }
  return (int)all_usable - 1;
}
