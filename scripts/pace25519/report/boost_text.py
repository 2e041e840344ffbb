"""The boost verdict and its evidence, for a terminal."""

from collections.abc import Sequence

from ..model.boost import Boost, typical_ratios
from .formats import text_format
from .formats.layout import grid
from .sections.conditions import of_clock

METHODS = {"chain": "addition chain / ticks", "perf": "hardware cycles / ticks", "aperf": "APERF / MPERF"}


def verdict(counters: Sequence[str], boost: Boost) -> str:
    return "".join(map(text_format.block, of_clock(counters, boost)))


def evidence(boost: Boost) -> str:
    body = [[s.name, "missing" if s.value is None else str(s.value), s.says] for s in boost.signals]
    measured = {method: ratio for (method, _), ratio in typical_ratios(boost.readings).items()}
    body += [[name, f"{measured[m]:.3f}" if m in measured else "missing", ""] for m, name in METHODS.items()]
    return grid(["signal", "value", "says"], body)
