use pace25519::signature::{Signer, Verifier};
use pace25519::{SigningKey, x25519};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = SigningKey::generate()?;
    let signature = key.sign(b"hello");
    key.verifying_key().verify(b"hello", &signature)?;

    let alice = x25519::SecretKey::generate()?;
    let bob = x25519::SecretKey::generate()?;
    let hers = alice.exchange(&bob.public_key()).ok_or("bad key")?;
    let his = bob.exchange(&alice.public_key()).ok_or("bad key")?;
    println!("{}", hers.as_bytes() == his.as_bytes());
    Ok(())
}
