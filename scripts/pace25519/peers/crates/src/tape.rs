//! tape-ed25519, which only verifies. ed25519-dalek makes the signatures for it.
use crate::{Key, Signature};
use tape_ed25519::signature::Signature as Theirs;
use tape_ed25519::{batch, verifying_key};

#[path = "dalek_signer.rs"]
mod signer;
pub use signer::Signer;

pub struct Verifier(verifying_key::VerifyingKey);

impl Verifier {
    pub fn new(public: &Key) -> Option<Self> {
        verifying_key::VerifyingKey::from_bytes(public).ok().map(Self)
    }

    pub fn verify(&self, signature: &Signature, message: &[u8]) -> bool {
        verifying_key::verify(&self.0, &Theirs::from_bytes(signature), message).is_ok()
    }
}

pub fn verify_batch<'a>(entries: impl Iterator<Item = (&'a Key, &'a Signature, &'a [u8])>) -> Vec<bool> {
    let items: Vec<_> =
        entries.map(|(key, signature, message)| (*key, Theirs::from_bytes(signature), message)).collect();
    batch::verify_batch(&items)
}
