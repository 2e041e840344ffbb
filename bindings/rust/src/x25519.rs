//! Key agreement, as in RFC 7748.

use crate::ffi;
use crate::secret::Secret;
use std::hint::black_box;
use std::io;

/// Any 32 bytes are a secret key.
#[derive(Debug)]
pub struct SecretKey(Secret<ffi::Key>);

/// A public key, by its encoding.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct PublicKey(pub [u8; 32]);

/// Hash it before you use it as a key.
#[derive(Debug)]
pub struct SharedSecret(Secret<ffi::Key>);

impl SharedSecret {
    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl SecretKey {
    /// A new key, from the operating system's randomness.
    pub fn generate() -> io::Result<Self> {
        Secret::random().map(Self)
    }

    /// The key with these bytes.
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(Secret::copy_of(bytes))
    }

    /// Its bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// The public key.
    pub fn public_key(&self) -> PublicKey {
        let mut public = PublicKey([0; 32]);
        ffi::pace25519_x25519_public(&mut public.0, &self.0);
        public
    }

    /// None if the public key has small order.
    pub fn exchange(&self, peer: &PublicKey) -> Option<SharedSecret> {
        let mut shared = Secret::blank();
        (ffi::pace25519_x25519(&mut shared, &self.0, &peer.0) == 0).then_some(SharedSecret(shared))
    }
}

impl Clone for SecretKey {
    fn clone(&self) -> Self {
        Self::from_bytes(&self.0)
    }
}

fn side_by_side<'a>(keys: impl ExactSizeIterator<Item = &'a SecretKey>) -> Secret<[ffi::Key]> {
    let mut all = Secret::new(vec![[0; 32]; keys.len()].into_boxed_slice());
    for (place, key) in all.iter_mut().zip(keys) {
        place.copy_from_slice(key.as_bytes());
    }
    all
}

/// The public key of each, in less time than one by one.
pub fn public_key_many(keys: &[&SecretKey]) -> Vec<PublicKey> {
    let (secrets, mut out) = (
        side_by_side(keys.iter().copied()),
        vec![[0; 32]; keys.len()],
    );
    // SAFETY: both arrays have that many elements.
    unsafe { ffi::pace25519_x25519_public_many(out.as_mut_ptr(), secrets.as_ptr(), keys.len()) };
    out.into_iter().map(PublicKey).collect()
}

/// [`SecretKey::exchange`] for each pair, in less time than one by one.
pub fn exchange_many(pairs: &[(&SecretKey, &PublicKey)]) -> Vec<Option<SharedSecret>> {
    let mut secrets = side_by_side(pairs.iter().map(|pair| pair.0));
    let peers: Vec<_> = pairs.iter().map(|pair| pair.1.0).collect();
    let place = secrets.as_mut_ptr();
    // SAFETY: both arrays have that many elements, and the output may be an input.
    let status = unsafe { ffi::pace25519_x25519_many(place, place, peers.as_ptr(), peers.len()) };
    // `black_box` keeps the loop from ending at a secret's first set bit.
    let is_good =
        |x: &ffi::Key| status == 0 || x.iter().fold(0, |any, byte| black_box(any | byte)) != 0;
    (secrets.iter())
        .map(|x| is_good(x).then(|| SharedSecret(Secret::copy_of(x))))
        .collect()
}
