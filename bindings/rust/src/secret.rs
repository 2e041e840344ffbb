//! Memory for secrets.

use crate::ffi;
use std::ops::{Deref, DerefMut};
use std::{fmt, io};

/// A box that is wiped when it is dropped. It holds only integers, for which zeros are valid.
pub struct Secret<T: ?Sized>(Box<T>);

impl<T: ?Sized> Secret<T> {
    pub fn new(blank: Box<T>) -> Self {
        Self(blank)
    }
}

impl Secret<ffi::Key> {
    pub fn blank() -> Self {
        Self(Box::default())
    }

    pub fn random() -> io::Result<Self> {
        let mut secret = Self::blank();
        match ffi::pace25519_random_secret(&mut secret) {
            0 => Ok(secret),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub fn copy_of(bytes: &ffi::Key) -> Self {
        let mut secret = Self::blank();
        secret.copy_from_slice(bytes); // an assignment could pass through the stack
        wipe(&mut ()); // the registers that it did pass through
        secret
    }
}

fn wipe<T: ?Sized>(value: &mut T) {
    let size = size_of_val(value);
    // SAFETY: these are exactly the value's bytes.
    unsafe { ffi::pace25519_wipe((&raw mut *value).cast(), size) }
}

impl<T: ?Sized> Drop for Secret<T> {
    fn drop(&mut self) {
        wipe(&mut *self.0);
    }
}

impl<T: ?Sized> Deref for Secret<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: ?Sized> DerefMut for Secret<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: ?Sized> fmt::Debug for Secret<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
