//! Thomas Pornin's crrl.
use crate::{Key, Signature};
use ::crrl::ed25519::{PrivateKey, PublicKey};

pub use ::crrl::x25519::x25519_base;

pub struct Signer(PrivateKey);

impl Signer {
    pub fn new(seed: &Key) -> Self {
        Self(PrivateKey::from_seed(seed))
    }

    pub fn public_key(&self) -> Key {
        self.0.public_key.encode()
    }

    pub fn sign(&self, message: &[u8]) -> Signature {
        self.0.sign_raw(message)
    }
}

pub struct Verifier(PublicKey);

impl Verifier {
    pub fn new(public: &Key) -> Option<Self> {
        PublicKey::decode(public).map(Self)
    }

    pub fn verify(&self, signature: &Signature, message: &[u8]) -> bool {
        self.0.verify_raw(signature, message)
    }
}

pub fn x25519(secret: &Key, point: &Key) -> Key {
    ::crrl::x25519::x25519(point, secret)
}
