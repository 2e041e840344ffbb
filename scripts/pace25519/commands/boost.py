"""`pace25519 boost`."""

from argparse import ArgumentParser, Namespace

import msgspec

from ..building import build, compilers
from ..building.cache import Cache
from ..measuring.boost.monitor import Monitor
from ..report import boost_text
from ..running import machine
from . import options

HELP = "say whether frequency boost is on, with the evidence"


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
    else:
        print(boost_text.verdict([monitor.counter], boost), boost_text.evidence(boost), sep="\n", end="")
    return 0
