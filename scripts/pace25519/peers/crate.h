/* A peer that cargo builds: crates/src/lib.rs defines these. Keys have 32 bytes, signatures 64. */
#include <stdbool.h>
#include <stddef.h>

void crate_public_key(unsigned char *pk, const unsigned char *seed);
void *crate_signer_new(const unsigned char *seed);
void crate_signer_free(void *signer);
void crate_sign(unsigned char *signature, const void *signer, const unsigned char *m,
                size_t length);

bool crate_verify(const unsigned char *signature, const unsigned char *pk, const unsigned char *m,
                  size_t length);
void *crate_verifier_new(const unsigned char *pk); /* null for a key that it refuses */
void crate_verifier_free(void *verifier);
bool crate_verifier_verify(const void *verifier, const unsigned char *signature,
                           const unsigned char *m, size_t length);
void crate_verify_batch(bool valid[], const unsigned char *const sm[],
                        const unsigned long long smlen[], const unsigned char *const pk[],
                        size_t n);

void crate_x25519(unsigned char *shared, const unsigned char *secret, const unsigned char *point);
void crate_x25519_base(unsigned char *pk, const unsigned char *secret);

/* The tool links these in, from what cargo chose. */
extern const char crate_ed25519_version[], crate_x25519_version[];
