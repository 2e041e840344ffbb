/* Hands OpenSSL a seed of zeros with a public half of ones, in the provider that is named. Prints
   whether the pair passes OpenSSL's check, and its signature of the empty message. */
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  unsigned char seed[32] = {0}, half[32], signature[64];
  OSSL_PARAM params[] = {OSSL_PARAM_octet_string("priv", seed, 32),
                         OSSL_PARAM_octet_string("pub", half, 32), OSSL_PARAM_END};
  EVP_PKEY_CTX *making = EVP_PKEY_CTX_new_from_name(NULL, "ED25519", argv[argc - 1]);
  EVP_MD_CTX *signing = EVP_MD_CTX_new();
  EVP_PKEY *key = NULL;
  size_t size = sizeof signature;

  memset(half, 1, sizeof half);
  if (EVP_PKEY_fromdata_init(making) <= 0 ||
      EVP_PKEY_fromdata(making, &key, EVP_PKEY_KEYPAIR, params) <= 0 ||
      EVP_DigestSignInit(signing, NULL, NULL, NULL, key) <= 0 ||
      EVP_DigestSign(signing, signature, &size, seed, 0) <= 0)
    return 1;
  printf("%d ", EVP_PKEY_pairwise_check(EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL)));
  for (size_t i = 0; i < size; i++) printf("%02x", signature[i]);
  return 0;
}
