"""Made-up turns of a worker, on a core whose clock wanders and whose sibling thread comes and goes."""

import random

from pace25519.running.probes import Sieve, assess

FLOOR = 0.69
SIEVE = Sieve(FLOOR, 3, counts_cycles=False)


def turns(cycles, count, *, busy=0.0, seed=0, counts_cycles=False):
    """`cycles` is a call's true cost, or a function that draws one. A sibling runs in that share of the turns."""
    rng, found = random.Random(seed), []
    for _ in range(count):
        cycles_per_tick, slowdown = rng.choice((1.1, 1.2, 1.3)), rng.uniform(1.15, 1.6) if rng.random() < busy else 1

        def ticks(cost, cycles_per_tick=cycles_per_tick):
            return round(cost * rng.gauss(1, 0.001) / cycles_per_tick)

        costs = (slowdown * (cycles() if callable(cycles) else cycles) for _ in range(6))
        found.append(
            [
                assess(
                    ticks(cost, 1) if counts_cycles else ticks(cost),
                    [ticks(6000) for _ in range(2)],
                    [ticks(6000 * FLOOR * slowdown) for _ in range(2)],
                )
                for cost in costs
            ]
        )
    return found
