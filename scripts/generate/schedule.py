"""Puts instructions in the order in which a CPU could start them.

A CPU reorders too, but it holds only a few dozen waiting instructions, and a chain of multiplications fills that.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    needs: tuple[int, ...] = ()  # earlier steps
    latency: int = 0  # in cycles
    unit: str = ""  # what it occupies, if anything
    stream: str = ""  # steps take turns only within one


def order(steps: Sequence[Step], per_cycle: Mapping[str, int], window: int) -> list[int]:
    """List scheduling: of the steps that are ready, the one with the longest way to go starts first.

    None starts more than `window` places ahead of its turn, which bounds the registers in use.
    """
    to_go = [step.latency for step in steps]
    for i in reversed(range(len(steps))):
        for j in steps[i].needs:
            to_go[j] = max(to_go[j], steps[j].latency + to_go[i])

    done: dict[int, int] = {}  # the cycle at which each step's result is ready, in the order of starting
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    for i, step in enumerate(steps):
        waiting[step.stream].append(i)
    cycle = 0
    while len(done) < len(steps):
        busy: Counter[str] = Counter()
        for i in sorted((i for stream in waiting.values() for i in stream[:window]), key=lambda i: -to_go[i]):
            step = steps[i]
            has_room = not step.unit or busy[step.unit] < per_cycle[step.unit]
            if has_room and all(done.get(j, cycle + 1) <= cycle for j in step.needs):
                busy[step.unit] += 1
                done[i] = cycle + step.latency
                waiting[step.stream].remove(i)
        cycle += 1
    return list(done)
