"""What `bench --baseline` prints, and the exit status that it shares with `compare`."""

from collections.abc import Sequence

from ..errors import CheckError, InputError, NoiseError
from ..measuring.gate import Result, Row
from ..report.analysis.naming import short_compiler
from ..report.formats.layout import grid, printable

USUAL_LIMIT = 3.0  # for the verdicts, when no exit status depends on them
ALL_ROWS = 24  # with more, those within the limit are only counted
MAX_GONE = 10  # named in the last message


def limit(fail_above: float | None) -> float:
    return USUAL_LIMIT if fail_above is None else fail_above


def _cells(row: Row) -> list[str]:
    figures = "-", "-", "too few turns"
    if row.change:
        low, percent, high = row.change.percent
        figures = f"{percent:+.1f}%", f"{low:+.1f} to {high:+.1f}", row.change.basis
    job = row.job.title or f"verify a batch of {row.job.items}"
    return [row.outcome.implementation.name, job, row.verdict, *figures, short_compiler(row.outcome.compiler.name)]


def describe(result: Result, baseline: str, percent: float) -> str:
    verdicts = [row.verdict for row in result.rows]
    counts = ", ".join(f"{verdicts.count(name)} {name}" for name in ("slower", "undecided", "within the limit"))
    shown = [row for row in result.rows if len(verdicts) <= ALL_ROWS or row.verdict != "within the limit"]
    header = ["implementation", "job", "verdict", "change", "interval", "from", "compiler"]
    lines = [
        *(f"NEWLY FAILS {text}" for text in result.new_failures),
        *(f"GONE {name}" for name in result.gone),
        *(f"Not compared: {text}" for text in result.not_compared),
        f"Against {baseline}, with a limit of {percent:g}%: {counts}",
    ]
    table = grid(header, [_cells(row) for row in shown], (3, 4)) if shown else ""
    return f"\n{table}" + "".join(f"{printable(line)}\n" for line in lines)


def decide(percent: float, *, failures: int, gone: Sequence[str], slower: Sequence[float], doubt: str) -> None:
    """Raises the error whose exit status `--fail-above` promises. `doubt` says what is too noisy to tell, if any."""
    if failures:
        raise CheckError(f"--fail-above: new failures: {failures}")
    if gone:
        more = f" and {len(gone) - MAX_GONE} more" * (len(gone) > MAX_GONE)
        raise CheckError(printable(f"--fail-above: gone since the baseline: {', '.join(gone[:MAX_GONE])}{more}"))
    if slower:
        raise CheckError(
            f"--fail-above: timings more than {percent:g}% slower: {len(slower)}, by up to {max(slower):.1f}%"
        )
    if doubt:
        raise NoiseError(f"too noisy to tell {doubt}")


def enforce(result: Result, percent: float) -> None:
    slower = [row.change.percent.value for row in result.rows if row.verdict == "slower" and row.change]
    undecided = sum(row.verdict == "undecided" for row in result.rows)
    doubt = f"for {undecided} of {len(result.rows)} timings; try a larger --budget" * bool(undecided)
    decide(percent, failures=len(result.new_failures), gone=result.gone, slower=slower, doubt=doubt)
    if not result.rows:
        raise InputError("--fail-above: no implementation runs in both trees, so nothing was compared")
