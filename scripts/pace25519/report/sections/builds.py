"""What a run says of its builds besides their speed: sizes, TIMECOP, compilers, warnings and failures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...building.operations import CODE_SIZE, TABLE_SIZE, Job
from ...runs import Build, Output, Run
from ..analysis import absence, headlines
from ..analysis.figures import TRY, Sheet
from ..analysis.naming import Names, whole_compiler
from ..model import MISSING, Cell, Column, Message, Paragraph, Table, number, numeric
from .cells import COMPILER, COMPILERS, WHOSE, compiler

SIZE_NAMES = {
    "publickeybytes": "public key",
    "secretkeybytes": "secret key",
    "ciphertextbytes": "ciphertext",
    "scalarbytes": "scalar",
    "statebytes": "state",
    "inputbytes": "input",
    "keybytes": "key",
    "noncebytes": "nonce",
    "outputbytes": "output",
}
SIGNED_LENGTH = Job("", "bytes", 59)
TIMECOP = {"timecop_fail": "FAIL", "timecop_error": "error", "timecop_pass": "pass"}  # worst first
# The label of each kind of output that is shown, failures first.
FAILURES = {"checksum": "FAILED checksum", "tryfails": "FAILED", "timecop_fail": "FAILED TIMECOP"}
NOT_BUILT = "not built"
LABELS = FAILURES | {
    "timecop_error": "TIMECOP error",
    NOT_BUILT: NOT_BUILT,
    "finding": "finding",
    "fromcompiler": "warning",
}


def _key_sizes(sheet: Sheet, operation: str) -> Iterator[Table]:
    sizes = {family: dict(sheet.run.data.sizes.get(family, {})) for family in sheet.operations[operation]}
    names = SIZE_NAMES | ({"outputbytes": "signature, at most"} if operation == "crypto_sign" else {})
    for family, found in sizes.items():
        if operation == "crypto_sign" and (signed := sheet.all(family, SIGNED_LENGTH)):
            found["signature of 59 bytes"] = round(signed[0].quartiles.q2) - 59
    present = {name for found in sizes.values() for name in found}
    if keys := [name for name in names if name in present] + sorted(present - names.keys()):
        yield Table(
            f"{operation}: sizes in bytes",
            (Column("primitive"), *numeric(*(names.get(key, key) for key in keys))),
            tuple((Cell(f.partition("/")[2]), *(number(found.get(key)) for key in keys)) for f, found in sizes.items()),
            id=f"{operation}-key-sizes",
        )


def _timecop(builds: Sequence[Build], ran: set[tuple[Build, str]], names: Names) -> Cell:
    compilers = defaultdict(list)
    for build in builds:
        if kind := next((kind for kind in TIMECOP if (build, kind) in ran), None):
            compilers[kind].append(names.compiler(build.compiler))
    parts = [
        f"pass ({len(found)} of {len(builds)} builds)" if kind == "timecop_pass" else f"{word} ({', '.join(found)})"
        for kind, word in TIMECOP.items()
        if (found := compilers.get(kind))
    ]
    return Cell("; ".join(parts) or "not run")


def _code(sheet: Sheet, operation: str, ran: set[tuple[Build, str]]) -> Table:
    data, names, rows = sheet.run.data, sheet.names, []
    for family in sheet.operations[operation]:
        # Fastest first, then any that has no try line.
        ordered = [figure.build for figure in sheet.all(family, TRY)] + [m.build for m in sheet.measurements(family)]
        implementations = defaultdict(list)
        for build in dict.fromkeys(ordered):
            implementations[names.implementation(build, primitive=True)].append(build)
        for name, builds in implementations.items():
            build = builds[0]
            counted = [figure.quartiles.q2 for job in (CODE_SIZE, TABLE_SIZE) if (figure := sheet.get(build, job))]
            sizes = counted if len(counted) == 2 else data.object_sizes.get(build, (None, None))
            checksum = Cell("unknown" if build in data.unverified else "ok") if sheet.get(build, TRY) else MISSING
            facts = (_timecop(builds, ran, names), checksum, compiler(sheet, build), Cell(names.whose(build)))
            rows.append((Cell(name), *map(number, sizes), *facts))
    own = sheet.run.interleaved
    sizes_of = numeric("code bytes", "table bytes") if own else numeric("text bytes", "data bytes")
    note = "Sizes are those of the build with the best try figure, without subroutines and outside libraries."
    return Table(
        f"{operation}: code size, and constant time by TIMECOP",
        (Column("implementation"), *sizes_of, Column("TIMECOP"), Column("checksum"), COMPILER, WHOSE),
        tuple(rows),
        (Paragraph(note + " SUPERCOP counts read-only tables as text." * (not own)),),
        id=f"{operation}-code",
    )


def sizes(sheet: Sheet) -> Iterator[Table]:
    ran = {(output.build, output.kind) for output in sheet.run.data.outputs}
    for operation in headlines.in_order(sheet.operations):
        yield from _key_sizes(sheet, operation)
        yield _code(sheet, operation, ran)


def compilers(sheet: Sheet) -> Table:
    names, versions = sheet.names, sheet.run.data.compiler_versions
    rows = (
        (names.compiler(name), versions.get(name, "not recorded"), whole_compiler(name)) for name in names.compilers
    )
    columns = (Column("compiler"), Column("version"), Column("command"))
    cells = tuple(tuple(map(Cell, row)) for row in rows)
    return Table("Compiler commands", columns, cells, id=COMPILERS)


def _summary(output: Output) -> str:
    """The line that most likely names the cause."""
    telling = (line for word in ("error:", "warning:", "undefined") for line in output.lines if word in line)
    first = output.lines[:2] if output.lines[:1] and output.lines[0].startswith("error ") else output.lines[:1]
    return next(telling, "; ".join(first) or "no output")


def _grouped(found: Iterable[tuple[tuple[str, str, str, tuple[str, ...]], str]]) -> Iterator[Message]:
    compilers = defaultdict(list)
    for key, name in found:
        compilers[key].append(name)
    for (label, implementation, summary, lines), each in compilers.items():
        yield Message(label, implementation, tuple(dict.fromkeys(each)), summary, lines, label in FAILURES.values())


def messages_of(run: Run, outputs: Iterable[Output], names: Names | None = None) -> Iterator[Message]:
    """One for each implementation and output, with the compilers that it holds for."""
    names, unbuilt, found = names or Names(run), set(run.data.unbuilt), []
    for output in outputs:
        if label := LABELS.get(NOT_BUILT if output in unbuilt else output.kind):
            lines = output.lines + (f"[{output.omitted} more lines]",) * bool(output.omitted)
            key = (label, names.path(output.build), _summary(output), lines if len(lines) > 1 else ())
            found.append((key, names.compiler(output.build.compiler)))
    return _grouped(sorted(found, key=lambda entry: (list(LABELS.values()).index(entry[0][0]), entry[0][1])))


def messages(run: Run, names: Names | None = None) -> list[Message]:
    names, printed = names or Names(run), {output.build.implementation for output in run.data.outputs}
    absent = (each for found in absence.absentees(run).values() for each in found if not each.cause)
    rest = [
        *(
            (NOT_BUILT, e.build, "it was compiled and never tried")
            for e in absent
            if e.build.implementation not in printed
        ),
        *(("skipped", each.build, each.cause) for each in absence.skipped(run)),
    ]
    found = (((label, build.implementation, text, ()), names.compiler(build.compiler)) for label, build, text in rest)
    return [*messages_of(run, run.data.outputs, names), *_grouped(found)]
