"""What every build of the library must answer, by the Python reference."""

import hashlib
import random
from functools import cache
from itertools import product

from pace25519 import reference
from pace25519.checking import known_answers
from pace25519.checking.known_answers.ed25519 import small_order_points
from pace25519.reference import NEUTRAL, B, L, P, add, encode, multiply, negate, number, pack

RULES = RFC8032, ZIP215, LIBSODIUM, OPENSSL = range(4)
SIGNS = known_answers.cases("crypto_sign/ed25519")
# key, signature, message
OPENS = [(c.key, c.input[:64], c.input[64:]) for c in SIGNS if c.function == "open" and len(c.input) >= 64]
HONEST = [(c.key[32:], c.output[:64], c.input) for c in SIGNS if c.function == "sign"]
NOT_CANONICAL = [pack(y + sign) for y in range(P, 2**255) for sign in (0, 2**255)]
NOT_CANONICAL += [pack(2**255 + 1), pack(2**255 + P - 1)]


@cache
def decode(encoding, rule):
    """None if the rule refuses it. Under ZIP 215, y is reduced, and the sign negates x even when that is 0."""
    if rule in (RFC8032, LIBSODIUM):
        point = reference.decode(encoding)
        return point if point and multiply(8, point) != NEUTRAL else None
    point = reference.decode(pack(number(encoding) % 2**255 % P))
    return negate(point) if point and encoding[31] >> 7 else point


@cache
def verdict(entry, rule):
    """As the driver prints a verifier's."""
    key, signature, message = entry
    a, r, s = decode(key, rule), decode(signature[:32], rule), number(signature[32:])
    if a is None:
        return "K"
    if r is None or s >= L:
        return "0"
    h = reference.hash_to_scalar(signature[:32], key, message)
    if rule in (LIBSODIUM, OPENSSL):
        return str(int(encode(add(multiply(s, B), negate(multiply(h, a)))) == signature[:32]))
    eightfold = multiply(8, a)
    right = add(multiply(8, r), NEUTRAL if eightfold == NEUTRAL else multiply(h, eightfold))
    return str(int(multiply(8 * s, B) == right))


@cache
def small_order_cases():
    """ZIP 215's 196: every pair of the 14 encodings of small order, with S = 0."""
    odd = [e for e in NOT_CANONICAL if (point := decode(e, ZIP215)) and multiply(8, point) == NEUTRAL]
    encodings = [*map(encode, small_order_points()), *odd]
    return [(a, r + bytes(32), b"Zcash") for a, r in product(encodings, repeat=2)]


@cache
def mixed_orders():
    """Signatures that hold with the cofactor, with each small-order part in A and in R. One in eight holds without."""
    parts, found = small_order_points(), []
    a, r = 2**200 + 12345, 2**251 + 777
    big_a, big_r = multiply(a, B), multiply(r, B)
    for i, (of_a, of_r) in enumerate(product(parts, repeat=2)):
        key, commitment, message = encode(add(big_a, of_a)), encode(add(big_r, of_r)), bytes([i])
        found.append(
            (key, commitment + pack((r + reference.hash_to_scalar(commitment, key, message) * a) % L), message)
        )
    return found


def spoiled(entry):
    return *entry[:2], entry[2] + b"!"


def require_verdicts(driver, batches, rule, *first):
    answers = driver.ask(*first, *(["verify", rule, len(b), *(x for entry in b for x in entry)] for b in batches))
    for entries, answer in zip(batches, answers[len(first) :], strict=True):
        prepared = "".join(verdict(entry, rule) for entry in entries)
        plain, status = prepared.replace("K", "0"), str(-any(v != "1" for v in prepared))
        prepared = "M" * len(entries) if ["break", "MALLOC"] in first else prepared
        assert answer == [f"={plain}", f"={prepared}", f"={plain}", status, status]


def require_signatures(driver):
    cases = [case for case in SIGNS if case.function == "sign"]
    expected = [[case.key[32:].hex(), case.output[:64].hex(), "00" * 128] for case in cases]
    assert driver.ask(*(["sign", case.key[:32], case.input] for case in cases)) == expected


def require_shared_secrets(driver):
    cases = [case for case in known_answers.cases("crypto_scalarmult/curve25519") if case.function == "mult"]
    expected = [
        [reference.x25519(c.key, pack(9)).hex(), str(-(c.output == bytes(32))), c.output.hex(), c.output.hex()]
        for c in cases
    ]
    assert {answer[1] for answer in expected} == {"0", "-1"}
    assert driver.ask(*(["x25519", case.key, case.input] for case in cases)) == expected


@cache
def signature(seed, message, domain=b""):
    """By RFC 8032's section 5.1.6."""
    digest = hashlib.sha512(seed).digest()
    a = number(digest[:32]) & 2**254 - 8 | 2**254
    r = reference.hash_to_scalar(domain, digest[32:], message)
    commitment = encode(multiply(r, B))
    h = reference.hash_to_scalar(domain, commitment, reference.public_key(seed), message)
    return commitment + pack((r + h * a) % L)


def require_variants(driver, sizes):
    """Each size is that of a message and of a context."""
    seed, rng, requests, expected = bytes(range(32)), random.Random(1), [], []
    for (length, size), prehashed in product(sizes, (0, 1)):
        message, context = rng.randbytes(length), rng.randbytes(size)
        requests.append(["variant", prehashed, seed, message, context])
        if size > 255 or not (size or prehashed):
            expected.append(["-1", "00" * 64, "000000"])
        else:
            domain = b"SigEd25519 no Ed25519 collisions" + bytes([prehashed, size]) + context
            signed = hashlib.sha512(message).digest() if prehashed else message
            expected.append(["0", signature(seed, signed, domain).hex(), "111100"])
    assert driver.ask(*requests) == expected


def require_many(driver, counts):
    """They give the bytes of single calls, which the vectors check. The longer lists have failures among them."""
    rng, most = random.Random(2), max(counts)
    lengths = (0, 1, 47, 48, 59, 79, 80, 200, 704, 705, 3000)
    tasks = [(rng.randbytes(32) * (i != 10), rng.randbytes(rng.choice(lengths))) for i in range(most)]
    signed = [a[1] for a in driver.ask(*(["sign", seed or bytes(32), message] for seed, message in tasks))]
    signed[10:11] = ["00" * 64]
    low_order = {2: bytes(32), 5: pack(1), 12: pack(P - 1)}
    pairs = [(rng.randbytes(32), low_order.get(i) or rng.randbytes(32)) for i in range(most)]
    agreed = driver.ask(*(["x25519", *pair] for pair in pairs))
    for n in counts:
        joined = (b"".join(pair[side] for pair in pairs[:n]) for side in (0, 1))
        assert driver.ask(["sign_many", n, *(x for task in tasks[:n] for x in task)], ["x25519_many", *joined]) == [
            [str(-(n > 10)), "=" + "".join(signed[:n])],
            [str(-(n > 2)), *("=" + "".join(answer[i] for answer in agreed[:n]) for i in (2, 0))],
        ]


def require_everything(driver):
    """Enough to reach every path, and little enough for an emulator."""
    require_signatures(driver)
    require_shared_secrets(driver)
    odd = random.Random(0).sample(small_order_cases(), 12)
    one_bad = [*(HONEST * 40)[:36], spoiled(HONEST[0])]
    require_verdicts(driver, [[], HONEST[:1], OPENS + odd], RFC8032)
    require_verdicts(driver, [OPENS, odd + HONEST, one_bad], ZIP215)
    require_verdicts(driver, [mixed_orders()[::3] + HONEST * 8], OPENSSL)
    require_variants(driver, [(3000, 255)])
    require_many(driver, [13])
