"""What each plot shows. drawing.py turns it into SVG."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...building.operations import BATCHES, OPEN, Job
from ..analysis import batching, headlines, processors, units
from ..analysis.figures import TRY, Figure, Sheet
from ..analysis.lengths import second, unpack
from ..analysis.standings import Standing, unraced
from ..model import Plot, Point, Series
from . import absent
from .cells import heading

MAX_CURVES, MAX_MACHINES = 8, 6


def point(x: float, figure: Figure, divisor: float = 1) -> Point:
    q1, q2, q3 = (round(q / divisor, 4) for q in figure.shown)
    return Point(x, q2, q1, q3, figure.disturbed)


def source(sheet: Sheet) -> str:
    run = sheet.run
    return f"{run.host}: {processors.name(run)}, {sheet.clock.counter}, Turbo Boost {run.details.boost.boost}"


def _curves(
    sheet: Sheet,
    name: str,
    labels: tuple[str, str, str],
    series: Iterable[Series],
    figures: Sequence[Figure],
    about: str,
) -> Iterator[Plot]:
    """`labels` are the title and those of the axes. It takes only the series that it needs, of perhaps a thousand."""
    found = tuple(islice((each for each in series if each.points), MAX_CURVES + 1))
    reach = f"The line is q2 in {sheet.unit}, and its band reaches q1 and q3."
    if sheet.clock.leads_quiet:
        reach = "The line is quiet cycles, and its band reaches the interval. A crossed point is not quiet."
    text = f"{about} {reach}" + f" Only the fastest {MAX_CURVES} are drawn." * (len(found) > MAX_CURVES)
    if found:
        caption = absent.caption(text, sheet, (figure.build.family for figure in figures))
        yield Plot(name, "curves", *labels, found[:MAX_CURVES], caption, source(sheet))


def lengths(sheet: Sheet, subject: str, job: Job, figures: Sequence[Figure]) -> Iterator[Plot]:
    if job.length is None:
        return
    mixed, operation = len({figure.build.family for figure in figures}) > 1, subject.partition("/")[0]
    usual, other = unpack(operation, job.length)

    def curve(figure: Figure) -> Series:
        found = ((unpack(operation, f.measurement.length or 0), f) for f in sheet.curve(figure.build, job.metric))
        points = tuple(point(message, f) for (message, rest), f in found if message > 0 and rest == other)
        return Series(sheet.names.implementation(figure.build, primitive=mixed), points if len(points) > 1 else ())

    subject_words = heading(subject) if "/" in subject else subject
    title = f"{subject_words}: {headlines.verb(job)}{second(operation, job.length)}, by message length"
    name, about = f"{subject}-{job.metric}-by-length", f"The builds that are fastest at {usual} bytes."
    yield from _curves(sheet, name, (title, "message bytes", sheet.unit), map(curve, figures), figures, about)


def batches(sheet: Sheet, family: str, figures: Sequence[Figure]) -> Iterator[Plot]:
    def curve(figure: Figure) -> Series:
        build, names = figure.build, sheet.names
        points = tuple(point(size, f, size) for size, job in BATCHES.items() if (f := sheet.get(build, job)))
        plain, turn = sheet.get(build, OPEN), batching.pays_from(sheet, build)
        return Series(
            f"{names.implementation(build)}, {names.compiler(build.compiler)}",
            points,
            baseline=tuple(point(end.x, plain) for end in (points[0], points[-1])) if plain else (),
            turn=next((each for each in points if each.x == turn), None),
        )

    about = "A thin level line is that build's plain verification, and a ring marks where its batches begin to pay."
    labels = f"{family}: verify, by batch size", "signatures in a batch", f"{sheet.unit} per signature"
    return _curves(sheet, f"{family}-by-batch", labels, map(curve, figures), figures, about)


def across(boards: Sequence[tuple[str, Sheet, Sequence[Standing]]]) -> Iterator[Plot]:
    """The best figures of the summary, for each named machine. Raw ticks share an axis with nothing else."""
    drawn = ([each for each in boards if each[1].unit != units.TICKS] or boards[:1])[:MAX_MACHINES]
    events = [found.event for _, _, board in drawn for found in board if not found.event.minor]
    events = [event for event in events if event.job.metric != TRY.metric] or events
    events = [event for event in dict.fromkeys(events) if event.job.per_byte == events[0].job.per_byte]

    def bars_of(label: str, sheet: Sheet, board: Sequence[Standing]) -> Series:
        found = [(events.index(each.event), each) for each in board if each.event in events]
        return Series(
            label,
            tuple(point(x, each.ours or each.winners[0], headlines.divisor(each.event.job)) for x, each in found),
            baseline=tuple(
                replace(
                    point(x, each.outside, headlines.divisor(each.outside_job)),
                    label=sheet.names.contestant(each.outside.build) + ", singly" * each.stands_in,
                )
                for x, each in found
                if each.outside and each.ours
            ),
        )

    series = tuple(each for label, sheet, board in drawn if (each := bars_of(label, sheet, board)).points)
    if series:
        left_out, rivals = len(boards) - len(series), any(each.baseline for each in series)
        caption = "A bar is our fastest code on that machine or, where none ran, the fastest of all." + (
            " A diamond is the fastest rival that ran there." * rivals
            + f" The tables have {left_out} more runs." * bool(left_out)
        )
        complete = caption
        for label, sheet, _ in drawn:
            caption = absent.caption(caption, sheet, (event.family for event in events), label)
        lacking = caption != complete or any(unraced(sheet, board) for _, sheet, board in drawn)
        unit = " or ".join(dict.fromkeys(sheet.unit for _, sheet, _ in drawn)) + " per byte" * events[0].job.per_byte
        boost = " or ".join(dict.fromkeys(sheet.run.details.boost.boost for _, sheet, _ in drawn))
        plot = Plot(
            "machines",
            "groups",
            "pace25519 against the fastest rival that ran" if rivals else "The fastest that ran on each machine",
            "",
            unit,
            series,
            caption,
            f"Turbo Boost {boost}" + ". Some contestants are missing: see the tables" * lacking,
        )
        yield replace(plot, groups=tuple(event.name for event in events))
