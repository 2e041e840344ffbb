from pace25519_crypto import Ed25519PrivateKey, X25519PrivateKey, sign_many, verify_batch

key = Ed25519PrivateKey.generate()
key.public_key().verify(key.sign(b"hello"), b"hello")  # or it raises InvalidSignature

messages = [b"one", b"two", b"three"]
signatures = sign_many((key, message) for message in messages)
verify_batch((key.public_key(), *pair) for pair in zip(signatures, messages, strict=True))

alice, bob = X25519PrivateKey.generate(), X25519PrivateKey.generate()
print(alice.exchange(bob.public_key()) == bob.exchange(alice.public_key()))
