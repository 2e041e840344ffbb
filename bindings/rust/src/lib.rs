//! Ed25519 and X25519 from libpace25519.
//!
//! [`SigningKey`], [`VerifyingKey`] and [`PreparedKey`] implement the traits of [`signature`].
//! Secrets live on the heap, so moving a key leaves no copy, and are wiped when they are dropped.

#![deny(missing_docs, clippy::undocumented_unsafe_blocks)]

mod ffi;
mod secret;
mod signing;
mod verifying;
pub mod x25519;

pub use ed25519::{Error, Signature, signature};
pub use signing::{SigningKey, sign_many};
pub use verifying::{PreparedKey, Rule, VerifyingKey, verify_batch};

use std::ffi::{CStr, c_int};

/// The name of the back end that does most jobs on this CPU, such as `amd64-avx2`.
pub fn backend() -> &'static str {
    // SAFETY: the name is a string in static memory.
    let name = unsafe { CStr::from_ptr(ffi::pace25519_backend()) };
    name.to_str().unwrap_or_default()
}

fn checked(status: c_int) -> Result<(), Error> {
    if status == 0 {
        Ok(())
    } else {
        Err(Error::new())
    }
}
