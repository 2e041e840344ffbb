"""The summary's first tables: for each job, our fastest code against the fastest rival that ran."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...building.operations import BATCHES, Job
from ..analysis import batching, headlines, processors, standings, trust, units
from ..analysis.figures import MARGIN, Figure, Sheet
from ..analysis.identity import OURS
from ..analysis.standings import Event, Standing
from ..model import MISSING, Cell, Column, Paragraph, Table, by_machine, key, number
from . import absent
from .cells import figure_cell, setting, subjects
from .machines import Machine, trust_notes

Board = Sequence[Standing]
TITLE = "pace25519 against the fastest rival that ran"
WHAT = "pace25519 is a package of code for Ed25519 signatures and X25519 key agreement."
UNITS = {
    units.QUIET: "A quiet cycle is a CPU cycle, counted with a steady clock and no other thread on the core.",
    units.CYCLES: "Times are in CPU cycles.",
    units.ESTIMATED: "Estimated cycles are CPU cycles, worked out from a timer and the measured clock.",
    units.TICKS: "Ticks come from a timer with a fixed rate, and are not CPU cycles.",
}
LONE_CALL = "The times are for calls in a row. A lone call meets cold caches, and can reverse the ranking"


def introduction(machines: Sequence[Machine]) -> Paragraph:
    return Paragraph(" ".join((WHAT, *dict.fromkeys(UNITS[machine.sheet.unit] for machine in machines))))


def cell(sheet: Sheet, found: Standing) -> Cell:
    """Such as `2.54x faster than lib25519`."""
    if found.lead is None or found.outside is None:
        return Cell("no rival ran" if found.ours else "none of pace25519's code ran")
    lead, rival = found.lead, sheet.names.contestant(found.outside.build) + ", verifying singly" * found.stands_in
    if not found.is_clear(sheet):
        return Cell("too close to call", round(lead, 4), f"against {rival}", prose=True)
    factor = max(lead, 1 / lead)
    size = f"about {factor:.{1 if factor >= 1.5 else 2}f}" if found.is_rough else f"{factor:.2f}"
    return Cell(f"{size}x {'faster' if lead > 1 else 'slower'}", round(lead, 4), f"than {rival}", prose=True)


def phrase(sheet: Sheet, found: Standing) -> str:
    ratio = cell(sheet, found)
    return f"{ratio.text} {ratio.detail}"


def explanations(contests: Iterable[tuple[Sheet, Standing]]) -> tuple[Paragraph, ...]:
    """Of the words that these ratios use."""
    led = [(sheet, found) for sheet, found in contests if found.lead]
    sentences = {
        "'Verifying singly': no rival's batch or prepared key beat that rival's plain verification.": any(
            found.stands_in for _, found in led
        ),
        "'About': one of the two times did not settle, or was disturbed.": any(
            found.is_rough and found.is_clear(sheet) for sheet, found in led
        ),
    }
    text = " ".join(sentence for sentence, used in sentences.items() if used)
    return (Paragraph(text),) * bool(text)


def gaps_in_the_field(sheet: Sheet, board: Board, place: str = "") -> tuple[Paragraph, ...]:
    """Every rival that the ratios leave out."""
    families, where = [found.event.family for found in board], f" on {place}" * bool(place)
    unraced, untimed = standings.unraced(sheet, board), standings.untimed_rivals(sheet, board)
    texts = (
        f"Not raced{where}, and among the fastest public code: {', '.join(unraced)}." * bool(unraced),
        f"SUPERCOP timed the separate jobs{where} for its winners only, and not for {', '.join(untimed)}."
        * bool(untimed),
    )
    return *absent.notes(sheet, families, place), *(Paragraph(text, "absent") for text in texts if text)


def conditions(sheet: Sheet, figures: Iterable[Figure]) -> Paragraph:
    """Below the table, so that the figures come first."""
    alone = f" The core was ours alone for {sheet.clock.quiet.share:.0%} of the run." if sheet.clock.quiet else ""
    return Paragraph(trust.of_timings(sheet.clock, figures).note().text + alone)


def _our_name(sheet: Sheet, figure: Figure) -> str:
    return sheet.names.identities.name(figure.build).removeprefix(OURS)


def _batches(sheet: Sheet, board: Board) -> Iterator[Paragraph]:
    for ours in (found.ours for found in board if found.ours and found.event.job in BATCHES.values()):
        for leader in batching.leaders(sheet, ours.build.family):
            same = leader.build.implementation == ours.build.implementation
            if same and (size := batching.pays_from(sheet, leader.build)):
                yield Paragraph(
                    f"Batches pay from {size} signature{'s' * (size > 1)} on: {_our_name(sheet, ours)} then takes at "
                    f"least {MARGIN:.0%} less time than it does one by one."
                )


def _lone_call(sheet: Sheet, board: Board) -> Paragraph:
    cold = (standings.when_cold(sheet, found) for found in board)
    measured = [
        f"at {found.event.label}, {_our_name(sheet, found.ours)} is then {phrase(sheet, found)}"
        for found in cold
        if found and found.ours and found.lead
    ]
    return Paragraph(f"{LONE_CALL}{': ' * bool(measured)}{'; '.join(measured)}.")


def advice_on_use(sheet: Sheet, board: Board) -> tuple[Paragraph, ...]:
    return *_batches(sheet, board), _lone_call(sheet, board)


def _job(event: Event) -> Cell:
    return Cell(event.name, detail=event.detail)


def _side(sheet: Sheet, job: Job, figure: Figure | None) -> tuple[Cell, Cell]:
    """A time with whose it is, and its interval with the compiler. The ratio's words tell of any doubt."""
    if figure is None:
        return MISSING, MISSING
    names, owner = sheet.names, sheet.names.identities.owner(figure.build)
    low, time, high = (number(q / headlines.divisor(job), headlines.places(job)) for q in figure.shown)
    spread = f"{low.text} to {high.text}" if len(figure.measurement.samples) > 1 or figure.quiet else "one sample"
    return (
        replace(time, detail=_our_name(sheet, figure) if owner == "ours" else names.contestant(figure.build)),
        Cell(
            "not quiet" if figure.disturbed else spread,
            detail="as installed" if owner == "library" else names.compiler(figure.build.compiler),
        ),
    )


def of_machine(machine: Machine, board: Board) -> Table:
    sheet, board = machine.sheet, [found for found in board if found.ours]
    spread = Column("95% interval" if sheet.clock.leads_quiet else "q1 to q3", True, "compiler", for_paper=True)
    rows = tuple(
        (
            _job(found.event),
            cell(sheet, found),
            *_side(sheet, found.event.job, found.ours),
            *_side(sheet, found.outside_job, found.outside),
        )
        for found in board
    )
    ours, theirs = (Column(name, True, sheet.unit) for name in ("pace25519", "rival"))
    notes = (
        *gaps_in_the_field(sheet, board),
        *explanations((sheet, found) for found in board),
        *advice_on_use(sheet, board),
        conditions(sheet, (figure for found in board for figure in (found.ours, found.outside) if figure)),
    )
    columns = (Column("job"), Column("pace25519 is"), ours, spread, theirs, spread)
    name = f"summary-{machine.label}-rivals"
    return Table(f"{machine.place}: {TITLE}", columns, rows, notes, id=name, setting=setting(sheet))


def across(boards: Sequence[tuple[Machine, Board]]) -> Table:
    def entry(sheet: Sheet, found: Standing | None) -> Cell:
        if found is None:
            return MISSING
        ratio, first = cell(sheet, found), found.winners[0]
        if found.lead:
            return ratio
        detail = f"by {sheet.names.contestant(first.build)}; {ratio.text}"
        return replace(figure_cell(found.event.job, first), detail=detail, prose=True)

    events = list(dict.fromkeys(found.event for _, board in boards for found in board))
    heads = [Cell(processors.name(m.sheet.run), detail=f"{m.label}, {m.sheet.unit}", page=m.page) for m, _ in boards]
    body = [
        [entry(machine.sheet, next((found for found in board if found.event == event), None)) for event in events]
        for machine, board in boards
    ]
    shown = [(machine, [entry.figure for each in board for entry in each.ranked]) for machine, board in boards]
    notes = (
        *(note for machine, board in boards for note in gaps_in_the_field(machine.sheet, board, machine.label)),
        *explanations((machine.sheet, found) for machine, board in boards for found in board),
        *key(body),
        Paragraph(f"{LONE_CALL}."),
        *(replace(note, role="note") if note.leads else note for note in trust_notes(shown)),  # figures first
    )
    led = any(found.lead for _, board in boards for found in board)
    return Table(
        f"{subjects(event.family for event in events)}: {TITLE if led else 'the fastest that ran on each machine'}",
        *by_machine("job", list(map(_job, events)), heads, body),
        notes,
        id="summary",
    )
