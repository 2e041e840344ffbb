"""Assembly that is not integer arithmetic on a field's limbs."""

from collections.abc import Callable

from .amd64 import x87
from .routine import Routine

# By the manifest's name for the field. Each raises ProofError unless the routine has a specification and meets it.
OWN_PROVERS: dict[str, Callable[[Routine], None]] = {"x87": x87.prove}

# By the routine's name. Each is reported as not proved, with this reason.
NOT_PROVED = {"sha512_blocks": "SHA-512 is not field arithmetic, and is only tested"}
