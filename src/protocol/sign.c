/* Key generation and signing: the paper's sections 2 and 4, with the hashes of eddsa.h. */
#include "sign.h"

#include "ge.h"
#include "secret.h"

static void encode_base_multiple(unsigned char s[32], const sc *n) {
  ge_projective p;
  ge_base_mult(&p, n);
  ge_encode(s, &p);
}

void sign_public_key(unsigned char pk[32], const expanded_key *key) {
  encode_base_multiple(pk, &key->a);
}

int sign_detached(unsigned char signature[64], const signing_key *key, unsigned usable,
                  const unsigned char *m, unsigned long long mlen, unsigned char *copy,
                  unsigned char *prefix, size_t domain_size) {
  const expanded_key *secret = &key->secret;
  unsigned char r_and_s[64];
  fingerprint space[reader_space(mlen)];
  message_reader reader;
  sc r, s;

  reader_open(&reader, space, m, mlen, secret->nonce_key);

  /* 1. r = H(h_b, ..., h_2b-1, M) */
  memcpy(prefix + domain_size, secret->nonce_key, 32);
  reader_hash(&r, &reader, prefix, domain_size + 32, NULL);

  /* 2. R = rB */
  encode_base_multiple(r_and_s, &r);

  /* 3. S = r + H(R, A, M) a */
  eddsa_challenge_prefix(prefix + domain_size, r_and_s, key->public_key);
  reader_hash(&s, &reader, prefix, domain_size + 64, copy);
  sc_mul_add(&s, &s, &secret->a, &r);
  sc_to_bytes(r_and_s + 32, &s);

  const unsigned sound = usable & reader_was_steady(&reader);
  secret_copy_or_zero(signature, r_and_s, sizeof r_and_s, sound);
  return (int)sound - 1;
}
