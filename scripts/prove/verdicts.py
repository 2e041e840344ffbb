"""Gives every routine a status. One that nothing accounts for fails."""

from . import proof, specifications
from .errors import ProofError
from .routine import Routine
from .special import NOT_PROVED, OWN_PROVERS

PROVED, EXEMPT, FAILED = "proved", "not proved", "FAILED"


def has_contracts(routine: Routine) -> bool:
    """Whether it falls to specifications/."""
    return routine.name not in NOT_PROVED and routine.field not in OWN_PROVERS


def verdict(routine: Routine) -> tuple[str, str]:
    """The status, and the reason if it is not PROVED."""
    if routine.fault:
        return FAILED, routine.fault
    if routine.name in NOT_PROVED:
        return EXEMPT, NOT_PROVED[routine.name]
    try:
        if routine.field in OWN_PROVERS:
            OWN_PROVERS[routine.field](routine)
        else:
            proof.prove(routine, specifications.contracts(routine.field, routine.name))
    except ProofError as error:
        return FAILED, str(error)
    return PROVED, ""
