"""What SUPERCOP gives a directory (headers and macros) and what it silently demands of it."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePath

from ..errors import CheckError, UnavailableError
from .operations import HASHING, IN, LENGTH, OPERATIONS, OUT
from .sources import Implementation

# header -> the primitive whose fastest implementation stands behind it
SUBROUTINES = {
    "crypto_hashblocks_sha512": "crypto_hashblocks/sha512",
    "crypto_hash_sha512": "crypto_hash/sha512",
    "crypto_scalarmult_curve25519": "crypto_scalarmult/curve25519",
}

OTHER_ARCHITECTURE = "; this is "  # in the cause for which such code is skipped
COMMON_NAMESPACE = "contestant"

SUPPLIED_HEADERS = {
    "randombytes.h": f"void randombytes({OUT}, {LENGTH});\n",
    "crypto_declassify.h": f"void crypto_declassify(const void *, {LENGTH});\n",
    "crypto_verify_32.h": f"int crypto_verify_32({IN}, {IN});\n#define crypto_verify_32_BYTES 32\n",
    "crypto_hash_sha512.h": f"int crypto_hash_sha512({HASHING});\n#define crypto_hash_sha512_BYTES 64\n",
    "crypto_hashblocks_sha512.h": f"int crypto_hashblocks_sha512({HASHING});\n"
    "#define crypto_hashblocks_sha512_STATEBYTES 64\n#define crypto_hashblocks_sha512_BLOCKBYTES 128\n",
    "crypto_scalarmult_curve25519.h": f"int crypto_scalarmult_curve25519({OUT}, {IN}, {IN});\n"
    f"int crypto_scalarmult_curve25519_base({OUT}, {IN});\n"
    "#define crypto_scalarmult_curve25519_BYTES 32\n#define crypto_scalarmult_curve25519_SCALARBYTES 32\n",
}
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
# SUPERCOP's own headers of these names have functions too.
PLAIN_TYPES = {
    f"crypto_{name}.h": f"#include <stdint.h>\n#define crypto_{name} {name}_t\n".encode() for name in INTEGERS
}
OTHER_LANGUAGES = {".cc": "C++", ".cpp": "C++", ".rs": "Rust"}


def namespace(implementation: Implementation) -> str:
    return re.sub(r"[./-]", "_", f"{implementation.name_at_home}/{implementation.security}")


def build_namespace(implementation: Implementation, files: Mapping[str, bytes]) -> str:
    """One name for all, so that a part is compiled once, except for a directory that spells its own out."""
    own = namespace(implementation)
    spelled = own.removesuffix(f"_{implementation.security}").encode()
    return own if any(spelled in text for text in files.values()) else COMMON_NAMESPACE


def macros(prefix: str) -> list[str]:
    flags = ["-DSUPERCOP", "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))"]
    for lead in ("", "_"):
        flags.append(f"-D{lead}CRYPTO_NAMESPACETOP={lead}{prefix}")
        flags += [f"-D{lead}CRYPTO_{name}(name)={lead}{prefix}_##name" for name in ("NAMESPACE", "SHARED_NAMESPACE")]
    return flags


def headers(implementation: Implementation, prefix: str) -> dict[str, str]:
    """The supplied headers, and the operation's own, which moves its API under the prefix."""
    operation = implementation.operation
    lines = [
        f"#define CRYPTO_{name} {text}".replace("CRYPTO_", f"{operation}_")
        for name, text in implementation.definitions().items()
    ]
    for suffix, parameters in OPERATIONS[operation].parameters.items():
        lines += [f"#define {operation}{suffix} {prefix}{suffix}", f"int {prefix}{suffix}({parameters});"]
    return {**SUPPLIED_HEADERS, f"{operation}.h": "\n".join(lines) + "\n"}


@cache
def _lent_by(supercop: Path) -> dict[str, bytes]:
    patterns = ("include/*.h", "cryptoint/crypto_*.h", "cryptoint/*[0-9]_optblocker.c")
    return {
        path.name: path.read_bytes()
        for pattern in patterns
        for path in sorted(supercop.glob(pattern))
        if path.is_file()
    }


def _lent(implementation: Implementation) -> dict[str, bytes]:
    return PLAIN_TYPES | (_lent_by(implementation.supercop) if implementation.supercop else {})


def support_files(implementation: Implementation) -> list[str]:
    """The sources of the variables that SUPERCOP's integer functions use."""
    return compiled_files(_lent(implementation))


def visible(implementation: Implementation, files: Mapping[str, bytes], prefix: str) -> dict[str, bytes]:
    """All that the compiler may read. As in SUPERCOP, a directory's own header hides one from its include folder."""
    generated = {name: text.encode() for name, text in headers(implementation, prefix).items()}
    return {**_lent(implementation), **files, **generated}


@contextmanager
def explained(implementation: Implementation) -> Iterator[None]:
    """Another author's code is not at fault for needing something of SUPERCOP's or of a library's."""
    try:
        yield
    except CheckError as error:
        if not implementation.is_guest:
            raise
        advice = "" if implementation.supercop else "pass --supercop TREE"
        if header := re.search(r"fatal error: '?([\w./+-]+)(?:: No such file|' file not found)", str(error)):
            hint = f"; if it is SUPERCOP's, {advice}" * bool(advice)
            raise UnavailableError(f"needs {header[1]}, which the compiler cannot find{hint}") from None
        if advice and (function := re.search(r"crypto_u?int[0-9]+_\w+", str(error))):
            raise UnavailableError(f"needs SUPERCOP's {function[0]}: {advice}") from None
        if "undefined reference" in str(error) and any(implementation.path.glob("*.asm")):
            raise UnavailableError("needs an assembler for .asm files, which SUPERCOP does not run either") from None
        raise


def compiled_files(files: Mapping[str, bytes]) -> list[str]:
    return [name for name in files if "/" not in name and name.endswith((".c", ".s", ".S"))]


def includes(files: Mapping[str, bytes]) -> set[str]:
    """Included headers without their .h, found as SUPERCOP finds them: as text, whatever #if says."""
    code = b"\n".join(text for name, text in files.items() if name.endswith((".c", ".h", ".s", ".S")))
    return set(re.findall(r'#include\s*[<"]([\w/.-]+)\.h[>"]', code.decode("utf-8", "replace")))


@cache
def _named_files(text: bytes) -> frozenset[str] | None:
    """The last part of every name in quotes or angle brackets; None if a macro chooses what to include."""
    if re.search(rb"#\s*include\s+\w", text):
        return None
    return frozenset(os.fsdecode(name).rpartition("/")[2] for name in re.findall(rb'[<"]([^<>"\n]+)(?=[>"])', text))


def reachable(source: str, files: Mapping[str, bytes]) -> Mapping[str, bytes]:
    """The source and every file that it might include, whatever #if says."""
    found, unread = {source: files[source]}, [source]
    while unread:
        named = _named_files(files[unread.pop()])
        if named is None:
            return files
        new = {name: text for name, text in files.items() if name.rpartition("/")[2] in named and name not in found}
        found |= new
        unread += new
    return found


def subroutines(files: Mapping[str, bytes]) -> list[str]:
    return sorted(includes(files) & SUBROUTINES.keys())


def vet(implementation: Implementation, abi: str) -> dict[str, bytes]:
    """The directory's files, unless SUPERCOP would skip or mangle it."""
    if implementation.operation not in OPERATIONS:
        raise UnavailableError(f"needs a harness for {implementation.operation}, which this tool does not have")
    files = implementation.files()
    wanted = files.get("architectures", abi.encode()).decode("utf-8-sig", "replace").split()
    if abi not in wanted:
        raise UnavailableError(
            f"needs {' or '.join(wanted) or 'a name in its architectures file'}{OTHER_ARCHITECTURE}{abi}"
        )
    objects = Counter(PurePath(name).stem for name in compiled_files(files))
    others = {OTHER_LANGUAGES.get(PurePath(name).suffix) for name in files if "/" not in name or not objects} - {None}
    if others:
        raise UnavailableError(f"needs a compiler for {others.pop()}, and this tool builds only C and assembly")
    if not objects:
        raise CheckError("has no .c, .s or .S file")
    for stem, count in objects.items():
        if count > 1:
            raise CheckError(f"has two sources for {stem}.o, and SUPERCOP would keep only one")
        if stem in ("try", "measure"):
            raise CheckError(f"has a source for {stem}.o, which SUPERCOP overwrites")
    for header in sorted(includes(files)):
        if re.fullmatch(r"crypto_\w+_\w+", header) and f"{header}.h" not in (*SUPPLIED_HEADERS, "crypto_asm_hidden.h"):
            if implementation.is_guest:
                raise UnavailableError(f"needs {header}.h, a subroutine that this tool does not have")
            raise CheckError(f"includes {header}.h, and SUPERCOP skips a directory if it has not built that primitive")
    return files
