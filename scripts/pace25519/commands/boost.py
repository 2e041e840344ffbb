"""`pace25519 boost`."""

from argparse import ArgumentParser, Namespace

import msgspec

from ..building import build, compilers
from ..building.cache import Cache
from ..measuring.boost.monitor import Monitor
from ..model.boost import typical_ratios
from ..report.formats import layout, text_format
from ..report.sections import conditions
from ..running import machine
from . import options

HELP = "say whether frequency boost is on, with the evidence"
METHODS = {"chain": "addition chain / ticks", "perf": "hardware cycles / ticks", "aperf": "APERF / MPERF"}


def configure(parser: ArgumentParser) -> None:
    options.compilers(parser)
    options.core(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with the verdict under the key `boost`")


def run(args: Namespace) -> int:
    probe = build.Builder(Cache()).probe(compilers.choose(args.cc, quick=True)[0])
    core = machine.choose_core(args.core)
    monitor = Monitor(probe, core)
    boost = monitor.conclude()
    if args.json:
        fields = {**msgspec.to_builtins(boost), "counter": monitor.counter, "core": core}
        print(msgspec.json.format(msgspec.json.encode(fields)).decode())
        return 0
    body = [[s.name, "missing" if s.value is None else str(s.value), s.says] for s in boost.signals]
    measured = {method: ratio for (method, _), ratio in typical_ratios(boost.readings).items()}
    body += [[name, f"{measured[m]:.3f}" if m in measured else "missing", ""] for m, name in METHODS.items()]
    print("".join(map(text_format.block, conditions.of_clock([monitor.counter], boost))))
    print(layout.grid(["signal", "value", "says"], body), end="")
    return 0
