//! Verifying Ed25519 signatures. This takes variable time, so all its inputs must be public.

use crate::signature::Verifier;
use crate::{Error, Signature, checked, ffi};
use std::ffi::c_void;
use std::ptr::NonNull;

/// Which crafted signatures are valid. Every rule accepts every honest one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub enum Rule {
    /// With the cofactor. The key and R must be canonical, and neither may have small order.
    #[default]
    Rfc8032,
    /// The rule of consensus systems such as Zcash.
    Zip215,
    /// The verdicts of libsodium 1.0.18 to 1.0.22.
    Libsodium,
    /// The verdicts of OpenSSL 3.0.
    Openssl,
}

/// An Ed25519 public key. Bytes that are no valid key make one that refuses every signature.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct VerifyingKey(ffi::Key);

impl VerifyingKey {
    /// The key with this encoding.
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(*bytes)
    }

    /// Its encoding.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// As [`Verifier::verify`], under any rule.
    pub fn verify_under(
        &self,
        rule: Rule,
        message: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        let (s, m) = (signature.to_bytes(), message.as_ptr());
        // SAFETY: the pointer comes with its slice's length.
        checked(unsafe { ffi::pace25519_verify(&s, &self.0, m, message.len(), rule) })
    }

    /// Ed25519ctx.
    pub fn verify_with_context(
        &self,
        rule: Rule,
        message: &[u8],
        context: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        let (s, m, c) = (signature.to_bytes(), message.as_ptr(), context.as_ptr());
        // SAFETY: each pointer comes with its slice's length.
        checked(unsafe {
            ffi::pace25519_verify_ctx(&s, &self.0, m, message.len(), c, context.len(), rule)
        })
    }

    /// Ed25519ph, given the SHA-512 of the message.
    pub fn verify_prehashed(
        &self,
        rule: Rule,
        digest: &[u8; 64],
        context: &[u8],
        signature: &Signature,
    ) -> Result<(), Error> {
        let (s, c) = (signature.to_bytes(), context.as_ptr());
        // SAFETY: the pointer comes with its slice's length.
        checked(unsafe { ffi::pace25519_verify_ph(&s, &self.0, digest, c, context.len(), rule) })
    }
}

impl Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.verify_under(Rule::default(), message, signature)
    }
}

/// A public key with a table of its multiples, which verifies several times as fast.
#[derive(Debug)]
pub struct PreparedKey(NonNull<c_void>);

// SAFETY: the table never changes, and belongs to no thread.
unsafe impl Send for PreparedKey {}
// SAFETY: the same.
unsafe impl Sync for PreparedKey {}

impl PreparedKey {
    /// It fails if the rule refuses every signature under the key, or if there is no memory.
    pub fn new(key: &VerifyingKey, rule: Rule) -> Result<Self, Error> {
        let table = NonNull::new(ffi::pace25519_verifier_new(&key.0, rule));
        table.map(Self).ok_or_else(Error::new)
    }
}

impl Verifier<Signature> for PreparedKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), Error> {
        let (s, m) = (signature.to_bytes(), message.as_ptr());
        // SAFETY: the table lives until `drop`, and the pointer comes with its slice's length.
        checked(unsafe { ffi::pace25519_verifier_verify(self.0.as_ptr(), &s, m, message.len()) })
    }
}

impl Drop for PreparedKey {
    fn drop(&mut self) {
        // SAFETY: nothing else has the pointer.
        unsafe { ffi::pace25519_verifier_free(self.0.as_ptr()) }
    }
}

/// Verifies each entry, in less time than one by one. The error lists the places of the invalid.
pub fn verify_batch(
    rule: Rule,
    entries: &[(&VerifyingKey, &[u8], &Signature)],
) -> Result<(), Vec<usize>> {
    let signatures: Vec<_> = entries.iter().map(|entry| entry.2.to_bytes()).collect();
    let entries: Vec<_> = (entries.iter().zip(&signatures))
        .map(|((key, message, _), signature)| ffi::Entry {
            signature,
            public_key: &key.0,
            message: message.as_ptr(),
            length: message.len(),
        })
        .collect();
    let (count, mut valid) = (entries.len(), vec![0; entries.len()]);
    // SAFETY: both arrays have that many elements, and the entries point into live values.
    let status =
        unsafe { ffi::pace25519_verify_batch(valid.as_mut_ptr(), entries.as_ptr(), count, rule) };
    checked(status).map_err(|_| (0..count).filter(|&i| valid[i] == 0).collect())
}
