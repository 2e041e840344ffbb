//! ed25519-dalek and x25519-dalek.
use crate::{Key, Signature};
use ed25519_dalek::{Verifier as _, VerifyingKey};

#[path = "dalek_signer.rs"]
mod signer;
pub use signer::Signer;

pub struct Verifier(VerifyingKey);

impl Verifier {
    pub fn new(public: &Key) -> Option<Self> {
        VerifyingKey::from_bytes(public).ok().map(Self)
    }

    /// By the faster of its two rules.
    pub fn verify(&self, signature: &Signature, message: &[u8]) -> bool {
        self.0.verify(message, &signature.into()).is_ok()
    }
}

/// Its batch gives one verdict for all. So after a failure, each entry is verified alone.
pub fn verify_batch<'a>(entries: impl Iterator<Item = (&'a Key, &'a Signature, &'a [u8])> + Clone) -> Vec<bool> {
    let keys: Option<Vec<_>> = entries.clone().map(|(key, _, _)| Verifier::new(key).map(|key| key.0)).collect();
    let (signatures, messages): (Vec<_>, Vec<_>) =
        entries.clone().map(|(_, signature, message)| (ed25519_dalek::Signature::from(signature), message)).unzip();
    if keys.is_some_and(|keys| ed25519_dalek::verify_batch(&messages, &signatures, &keys).is_ok()) {
        return vec![true; messages.len()];
    }
    entries
        .map(|(key, signature, message)| Verifier::new(key).is_some_and(|key| key.verify(signature, message)))
        .collect()
}

pub fn x25519(secret: &Key, point: &Key) -> Key {
    x25519_dalek::x25519(*secret, *point)
}

/// This uses its table, which x25519() with the base point would not.
pub fn x25519_base(secret: &Key) -> Key {
    x25519_dalek::PublicKey::from(&x25519_dalek::StaticSecret::from(*secret)).to_bytes()
}
