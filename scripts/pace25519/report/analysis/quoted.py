"""Figures that the Ed25519 paper prints. None of them was measured by this project."""

from ...building.operations import BATCHES, KEYPAIR, MULT, OPEN, SIGN

ED25519, CURVE25519 = "crypto_sign/ed25519", "crypto_scalarmult/curve25519"

# "High-speed high-security signatures": cycles on a 2.4 GHz Xeon E5620. Key generation is from the authors' talk.
PAPER = (
    ("generate a key pair", "93288", ED25519, KEYPAIR),
    ("sign", "87548", ED25519, SIGN),
    ("verify", "273364", ED25519, OPEN),
    ("verify, in a batch of 64", "< 134000", ED25519, BATCHES[64]),
    ("verify, in a batch of 128", "< 125000", ED25519, BATCHES[128]),
    ("verify, in a large batch (here 1024)", "< 114000", ED25519, BATCHES[1024]),
    ("Curve25519", "226872", CURVE25519, MULT),
)
# column -> its directory under each primitive
PAPER_DIRECTORIES = {
    "radix 2^51": {ED25519: "amd64-51-30k", CURVE25519: "amd64-51"},
    "radix 2^64": {ED25519: "amd64-64-24k", CURVE25519: "amd64-64"},
}
