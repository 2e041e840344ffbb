use pace25519::signature::{Signer, Verifier};
use pace25519::x25519::{self, PublicKey, SecretKey};
use pace25519::{PreparedKey, Rule, Signature, SigningKey, VerifyingKey, sign_many, verify_batch};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

fn hex<const N: usize>(text: &str) -> [u8; N] {
    std::array::from_fn(|i| u8::from_str_radix(&text[2 * i..][..2], 16).unwrap())
}

#[test]
fn the_second_vector_of_rfc_8032() {
    let key = SigningKey::from_bytes(&hex(
        "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
    ));
    let expected = "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da\
                    085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00";
    let (signature, public) = (key.clone().sign(b"r"), key.verifying_key());
    assert_eq!(signature.to_bytes(), hex(expected));
    let prepared = PreparedKey::new(&public, Rule::Openssl).unwrap();
    for verifier in [&public as &dyn Verifier<Signature>, &prepared] {
        assert!(verifier.verify(b"r", &signature).is_ok());
        assert!(verifier.verify(b"", &signature).is_err());
    }
}

#[test]
fn each_rule_reaches_the_library() {
    // The neutral element as the key and as R, and then as an R that is not canonical.
    let (mut neutral, mut other) = ([0; 32], [255; 32]);
    (neutral[0], other[0], other[31]) = (1, 238, 127);
    let key = VerifyingKey::from_bytes(&neutral);
    let verdicts = |r| {
        let signature = Signature::from_components(r, [0; 32]);
        [Rule::Rfc8032, Rule::Zip215, Rule::Libsodium, Rule::Openssl]
            .map(|rule| key.verify_under(rule, b"", &signature).is_ok())
    };
    assert_eq!(verdicts(neutral), [false, true, false, true]);
    assert_eq!(verdicts(other), [false, true, false, false]);
    assert!(PreparedKey::new(&key, Rule::default()).is_err());
}

#[test]
fn contexts_keep_signatures_apart() {
    let (key, rule, digest) = (SigningKey::generate().unwrap(), Rule::default(), [7; 64]);
    let (public, signature) = (
        key.verifying_key(),
        key.sign_with_context(b"m", b"c").unwrap(),
    );
    assert!(
        public
            .verify_with_context(rule, b"m", b"c", &signature)
            .is_ok()
    );
    assert!(
        public
            .verify_with_context(rule, b"m", b"d", &signature)
            .is_err()
    );
    assert!(key.sign_with_context(b"m", b"").is_err());
    let signature = key.sign_prehashed(&digest, b"").unwrap();
    assert!(
        public
            .verify_prehashed(rule, &digest, b"", &signature)
            .is_ok()
    );
    assert!(public.verify(&digest, &signature).is_err());
}

#[test]
fn many_signatures_are_the_single_ones_and_a_batch_names_the_invalid() {
    let keys: Vec<_> = (0..40).map(|i| SigningKey::from_bytes(&[i; 32])).collect();
    let requests: Vec<_> = keys
        .iter()
        .zip(0..)
        .map(|(key, i)| (key, &[9; 40][..i]))
        .collect();
    let mut signatures = sign_many(&requests).unwrap();
    assert!(
        requests
            .iter()
            .zip(&signatures)
            .all(|((key, m), s)| key.sign(m) == *s)
    );
    signatures.swap(3, 30);
    let publics: Vec<_> = keys.iter().map(SigningKey::verifying_key).collect();
    let entries: Vec<_> = (0..40)
        .map(|i| (&publics[i], requests[i].1, &signatures[i]))
        .collect();
    assert_eq!(verify_batch(Rule::default(), &entries), Err(vec![3, 30]));
    assert_eq!(verify_batch(Rule::default(), &entries[4..30]), Ok(()));
    assert_eq!(verify_batch(Rule::default(), &[]), Ok(()));
}

#[test]
fn the_exchange_of_rfc_7748_alone_and_beside_a_bad_key() {
    let alice = SecretKey::from_bytes(&hex(
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
    ));
    let bob = PublicKey(hex(
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
    ));
    let shared = hex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
    let zero = PublicKey([0; 32]);
    assert_eq!(alice.exchange(&bob).unwrap().as_bytes(), &shared);
    assert!(alice.exchange(&zero).is_none());
    let results = x25519::exchange_many(&[(&alice, &zero), (&alice, &bob)]);
    let results: Vec<_> = results
        .iter()
        .map(|r| r.as_ref().map(|s| *s.as_bytes()))
        .collect();
    assert_eq!(results, [None, Some(shared)]);
    assert_eq!(
        x25519::public_key_many(&[&alice; 5]),
        [alice.public_key(); 5]
    );
}

const MARKED: [u8; 32] = [0xa7; 32];
static FREED_WITH_MARK: AtomicUsize = AtomicUsize::new(0);

struct Watchful;

unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
        FREED_WITH_MARK.fetch_add(bytes.starts_with(&MARKED).into(), SeqCst);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

#[test]
fn secrets_are_not_printed_and_are_wiped_when_dropped() {
    let keys = (
        SigningKey::from_bytes(&MARKED),
        SecretKey::from_bytes(&MARKED),
    );
    assert!(!format!("{keys:?}").contains("167, 167"));
    x25519::public_key_many(&[&keys.1; 3]);
    drop(keys);
    assert_eq!(FREED_WITH_MARK.load(SeqCst), 0);
    drop(std::hint::black_box(Box::new(MARKED)));
    assert_eq!(FREED_WITH_MARK.load(SeqCst), 1);
}
