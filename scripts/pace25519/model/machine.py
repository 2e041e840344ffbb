"""The machine that a run was made on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Machine:
    cpu: str
    vendor: str
    signature: str  # family, model and stepping, since a hypervisor may hide the name
    virtual: bool
    cores: int
    kernel: str
