//! AWS-LC, by its calls on raw keys. The crate gives its symbols a prefix, so it can run beside OpenSSL.
use crate::{Key, Signature};
use aws_lc_sys as c;

pub struct Signer {
    public: Key,
    secret: [u8; 64],
}

impl Signer {
    pub fn new(seed: &Key) -> Self {
        let (mut public, mut secret) = ([0; 32], [0; 64]);
        unsafe { c::ED25519_keypair_from_seed(public.as_mut_ptr(), secret.as_mut_ptr(), seed.as_ptr()) };
        Self { public, secret }
    }

    pub fn public_key(&self) -> Key {
        self.public
    }

    /// A failure leaves zeros, which the checksums show.
    pub fn sign(&self, message: &[u8]) -> Signature {
        let mut signature = [0; 64];
        unsafe { c::ED25519_sign(signature.as_mut_ptr(), message.as_ptr(), message.len(), self.secret.as_ptr()) };
        signature
    }
}

pub struct Verifier(Key);

impl Verifier {
    pub fn new(public: &Key) -> Option<Self> {
        Some(Self(*public))
    }

    pub fn verify(&self, signature: &Signature, message: &[u8]) -> bool {
        unsafe { c::ED25519_verify(message.as_ptr(), message.len(), signature.as_ptr(), self.0.as_ptr()) == 1 }
    }
}

pub fn x25519(secret: &Key, point: &Key) -> Key {
    let mut shared = [0; 32];
    unsafe { c::X25519(shared.as_mut_ptr(), secret.as_ptr(), point.as_ptr()) };
    shared
}

pub fn x25519_base(secret: &Key) -> Key {
    let mut public = [0; 32];
    unsafe { c::X25519_public_from_private(public.as_mut_ptr(), secret.as_ptr()) };
    public
}
