/* The tool then times neither key generation nor signing, which are ed25519-dalek's here. */
const char CRYPTO_NAMESPACE(verifies_only) = 1;
