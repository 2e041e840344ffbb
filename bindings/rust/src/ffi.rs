//! The declarations of pace25519.h.

use crate::Rule;
use std::ffi::{c_char, c_int, c_void};

pub type Key = [u8; 32];
pub type Signature = [u8; 64];
pub type Signer = [u64; 16];

#[repr(C)]
pub struct Request {
    pub signer: *const Signer,
    pub message: *const u8,
    pub length: usize,
}

#[repr(C)]
pub struct Entry {
    pub signature: *const Signature,
    pub public_key: *const Key,
    pub message: *const u8,
    pub length: usize,
}

// Those that take only references to arrays cannot be misused.
#[rustfmt::skip]
unsafe extern "C" {
    pub safe fn pace25519_backend() -> *const c_char;
    pub safe fn pace25519_random_secret(secret: &mut Key) -> c_int;
    pub fn pace25519_wipe(memory: *mut c_void, length: usize);

    pub safe fn pace25519_signer_from_seed(signer: &mut Signer, public_key: &mut Key, seed: &Key);
    pub fn pace25519_sign(out: &mut Signature, signer: &Signer, message: *const u8, length: usize) -> c_int;
    pub fn pace25519_sign_ctx(out: &mut Signature, signer: &Signer, message: *const u8, length: usize,
                              context: *const u8, context_length: usize) -> c_int;
    pub fn pace25519_sign_ph(out: &mut Signature, signer: &Signer, digest: &[u8; 64],
                             context: *const u8, context_length: usize) -> c_int;
    pub fn pace25519_sign_many(out: *mut Signature, requests: *const Request, count: usize) -> c_int;

    pub fn pace25519_verify(signature: &Signature, key: &Key, message: *const u8, length: usize, rule: Rule) -> c_int;
    pub fn pace25519_verify_ctx(signature: &Signature, key: &Key, message: *const u8, length: usize,
                                context: *const u8, context_length: usize, rule: Rule) -> c_int;
    pub fn pace25519_verify_ph(signature: &Signature, key: &Key, digest: &[u8; 64],
                               context: *const u8, context_length: usize, rule: Rule) -> c_int;
    pub fn pace25519_verify_batch(valid: *mut u8, entries: *const Entry, count: usize, rule: Rule) -> c_int;
    pub safe fn pace25519_verifier_new(key: &Key, rule: Rule) -> *mut c_void;
    pub fn pace25519_verifier_verify(verifier: *const c_void, signature: &Signature,
                                     message: *const u8, length: usize) -> c_int;
    pub fn pace25519_verifier_free(verifier: *mut c_void);

    pub safe fn pace25519_x25519_public(public_key: &mut Key, secret: &Key);
    pub safe fn pace25519_x25519(shared: &mut Key, secret: &Key, public_key: &Key) -> c_int;
    pub fn pace25519_x25519_public_many(public_keys: *mut Key, secrets: *const Key, count: usize);
    pub fn pace25519_x25519_many(shared: *mut Key, secrets: *const Key, public_keys: *const Key, count: usize) -> c_int;
}
