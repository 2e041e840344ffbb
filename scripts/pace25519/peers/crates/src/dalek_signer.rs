use crate::{Key, Signature};
use ed25519_dalek::{Signer as _, SigningKey};

pub struct Signer(SigningKey);

impl Signer {
    pub fn new(seed: &Key) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    pub fn public_key(&self) -> Key {
        self.0.verifying_key().to_bytes()
    }

    pub fn sign(&self, message: &[u8]) -> Signature {
        self.0.sign(message).to_bytes()
    }
}
