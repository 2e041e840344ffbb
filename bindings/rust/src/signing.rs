//! Making Ed25519 signatures.

use crate::secret::Secret;
use crate::signature::{Keypair, Signer};
use crate::{Error, Signature, VerifyingKey, checked, ffi};
use std::io;

/// An Ed25519 secret key. It is made only from a seed, so its two halves cannot disagree.
#[derive(Debug)]
pub struct SigningKey {
    seed: Secret<ffi::Key>,
    signer: Secret<ffi::Signer>,
    public: VerifyingKey,
}

impl SigningKey {
    fn new(seed: Secret<ffi::Key>) -> Self {
        let (mut signer, mut public) = (Secret::new(Box::default()), [0; 32]);
        ffi::pace25519_signer_from_seed(&mut signer, &mut public, &seed);
        Self {
            seed,
            signer,
            public: VerifyingKey::from_bytes(&public),
        }
    }

    /// A new key, from the operating system's randomness.
    pub fn generate() -> io::Result<Self> {
        Secret::random().map(Self::new)
    }

    /// The key with this seed, which RFC 8032 calls the private key.
    pub fn from_bytes(seed: &[u8; 32]) -> Self {
        Self::new(Secret::copy_of(seed))
    }

    /// The seed.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.seed
    }

    /// The public key.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.public
    }

    /// Ed25519ctx. It fails unless the context has 1 to 255 bytes.
    pub fn sign_with_context(&self, message: &[u8], context: &[u8]) -> Result<Signature, Error> {
        let (m, c) = (message.as_ptr(), context.as_ptr());
        // SAFETY: each pointer comes with its slice's length.
        signed(|out| unsafe {
            ffi::pace25519_sign_ctx(out, &self.signer, m, message.len(), c, context.len())
        })
    }

    /// Ed25519ph, given the SHA-512 of the message. It fails if the context has over 255 bytes.
    pub fn sign_prehashed(&self, digest: &[u8; 64], context: &[u8]) -> Result<Signature, Error> {
        // SAFETY: the pointer comes with its slice's length.
        signed(|out| unsafe {
            ffi::pace25519_sign_ph(out, &self.signer, digest, context.as_ptr(), context.len())
        })
    }
}

fn signed(sign: impl FnOnce(&mut ffi::Signature) -> i32) -> Result<Signature, Error> {
    let mut out = [0; 64];
    checked(sign(&mut out)).map(|()| Signature::from_bytes(&out))
}

impl Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, Error> {
        let (m, length) = (message.as_ptr(), message.len());
        // SAFETY: the pointer comes with its slice's length.
        signed(|out| unsafe { ffi::pace25519_sign(out, &self.signer, m, length) })
    }
}

impl Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        self.public
    }
}

impl Clone for SigningKey {
    fn clone(&self) -> Self {
        Self::from_bytes(&self.seed)
    }
}

/// The signature of each message under its key, in less time than one by one.
/// It fails only if a message changes meanwhile, as a mapped file can.
pub fn sign_many(requests: &[(&SigningKey, &[u8])]) -> Result<Vec<Signature>, Error> {
    let requests: Vec<_> = requests
        .iter()
        .map(|(key, message)| ffi::Request {
            signer: &*key.signer,
            message: message.as_ptr(),
            length: message.len(),
        })
        .collect();
    let mut out = vec![[0; 64]; requests.len()];
    // SAFETY: both arrays have that many elements, and the requests point into borrowed values.
    checked(unsafe { ffi::pace25519_sign_many(out.as_mut_ptr(), requests.as_ptr(), out.len()) })?;
    Ok(out.iter().map(Signature::from_bytes).collect())
}
