//! The C functions of ../crate.h, on top of the module that the feature selects.
//!
//! The harness gives every function valid pointers, with the sizes that the header states.
#![allow(clippy::missing_safety_doc)]

use std::slice::from_raw_parts;

#[cfg_attr(feature = "awslc", path = "awslc.rs")]
#[cfg_attr(feature = "crrl", path = "crrl.rs")]
#[cfg_attr(feature = "dalek", path = "dalek.rs")]
#[cfg_attr(feature = "tape", path = "tape.rs")]
mod peer;

type Key = [u8; 32];
type Signature = [u8; 64];

#[unsafe(no_mangle)]
pub extern "C" fn crate_public_key(public: &mut Key, seed: &Key) {
    *public = peer::Signer::new(seed).public_key();
}

#[unsafe(no_mangle)]
pub extern "C" fn crate_signer_new(seed: &Key) -> Box<peer::Signer> {
    Box::new(peer::Signer::new(seed))
}

#[unsafe(no_mangle)]
pub extern "C" fn crate_signer_free(_signer: Option<Box<peer::Signer>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crate_sign(signature: &mut Signature, signer: &peer::Signer, m: *const u8, length: usize) {
    *signature = signer.sign(unsafe { from_raw_parts(m, length) });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crate_verify(signature: &Signature, public: &Key, m: *const u8, length: usize) -> bool {
    peer::Verifier::new(public).is_some_and(|key| key.verify(signature, unsafe { from_raw_parts(m, length) }))
}

#[unsafe(no_mangle)]
pub extern "C" fn crate_verifier_new(public: &Key) -> Option<Box<peer::Verifier>> {
    peer::Verifier::new(public).map(Box::new)
}

#[unsafe(no_mangle)]
pub extern "C" fn crate_verifier_free(_verifier: Option<Box<peer::Verifier>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn crate_verifier_verify(
    verifier: &peer::Verifier,
    signature: &Signature,
    m: *const u8,
    length: usize,
) -> bool {
    verifier.verify(signature, unsafe { from_raw_parts(m, length) })
}

#[cfg(any(feature = "dalek", feature = "tape"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crate_verify_batch(
    valid: *mut bool,
    signed: *const *const u8,
    lengths: *const u64,
    keys: *const &Key,
    n: usize,
) {
    let entries = (0..n).map(|i| unsafe {
        let text = from_raw_parts(*signed.add(i), *lengths.add(i) as usize);
        let (signature, message) = text.split_first_chunk().expect("the harness gives whole signatures");
        (*keys.add(i), signature, message)
    });
    unsafe { valid.copy_from(peer::verify_batch(entries).as_ptr(), n) }
}

#[cfg(not(feature = "tape"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crate_x25519(shared: *mut Key, secret: *const Key, point: *const Key) {
    unsafe { *shared = peer::x25519(&*secret, &*point) }
}

#[cfg(not(feature = "tape"))]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crate_x25519_base(public: *mut Key, secret: *const Key) {
    unsafe { *public = peer::x25519_base(&*secret) }
}
