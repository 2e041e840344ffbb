"""The answer first: how our code stands against its rivals on each machine, and then every implementation's times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...runs import Build, Imported
from ..analysis import clocks, processors, standings
from ..analysis.figures import Figure, Sheet
from ..analysis.naming import COMMON_NAMES
from ..analysis.standings import Standing
from ..model import MISSING, SUMMARY, Block, Cell, Column, Paragraph, Section, Table, key
from . import absent, builds, charts, leads
from .cells import WHOSE, figure_cell, setting, some, subjects
from .machines import HYBRID, Machine

MAX_ROWS, MAX_OTHERS = 24, 5
PEERS_HINT = Paragraph("`bench --peers` races the libraries that are installed.", "hint")


def _name(sheet: Sheet, figure: Figure) -> str:
    return sheet.names.implementation(figure.build)


def _answer(sheet: Sheet, board: Sequence[Standing]) -> Paragraph:
    outcomes = defaultdict(list)
    for found in (found for found in board if len(found.ranked) > 1):
        names = some(_name(sheet, figure) for figure in found.winners)
        outcomes[f"a tie of {names}" if len(found.winners) > 1 else names].append(found.event.label)
    if not outcomes:
        return Paragraph("No job has a second implementation in this run, so none is the fastest.", "answer")
    listed = "; ".join(f"{outcome} ({', '.join(jobs)})" for outcome, jobs in outcomes.items())
    return Paragraph(f"Fastest of those that ran: {listed}.", "answer")


def _without_ratio(sheet: Sheet, board: Sequence[Standing], *, narrowed: bool) -> Iterator[Paragraph]:
    subject = subjects(found.event.family for found in board)
    verb = "is in this selection" if narrowed else "ran"
    if not any(found.ours for found in board):
        yield Paragraph(f"None of pace25519's code for {subject} {verb}, so there is no ratio.")
    elif any(found.outside for found in board):
        yield Paragraph("No job has both pace25519's code and a rival, so there is no ratio.")
    else:
        yield Paragraph(f"No rival for {subject} {verb}, so there is no ratio.")
        yield from [PEERS_HINT] * (sheet.names.identities.by_bench and not narrowed)


def _widest(sheet: Sheet, figures: Sequence[Figure]) -> str:
    """For a caption, since the table has no room for each interval."""
    shown = (figure.shown for figure in figures if not figure.disturbed and figure.shown.q2 > 0)
    reach = max((max(q3 - q2, q2 - q1) / q2 for q1, q2, q3 in shown), default=0)
    what = "95% intervals" if sheet.clock.leads_quiet else "quartiles"
    return f" The {what} lie within {reach:.1%} of the figures." * (reach > 0)


def _rows(sheet: Sheet, board: Sequence[Standing], room: int) -> tuple[list[tuple[Cell, ...]], int]:
    """In the order of the first contest that each is in, and how many had no room. Winners and rivals get it first."""
    cells: defaultdict[str, dict[int, Cell]] = defaultdict(dict)
    examples: dict[str, Build] = {}
    for i, found in sorted(enumerate(board), key=lambda each: len(each[1].ranked) == 1):
        for entry in found.ranked:
            name = _name(sheet, entry.figure)
            cell = figure_cell(found.event.job, entry.figure)
            cells[name][i] = replace(cell, mark="best") if entry.rank == 1 and entry.mark else cell
            examples.setdefault(name, entry.figure.build)
    named = {_name(sheet, f) for found in board for f in (found.winners[0], found.ours, found.outside) if f}
    kept = sorted(examples, key=lambda name: name not in named)[:room]
    return [
        (Cell(name), *(cells[name].get(i, MISSING) for i in range(len(board))), Cell(sheet.names.whose(build)))
        for name, build in examples.items()
        if name in kept
    ], len(examples) - len(kept)


def _left_out(count: int, what: str) -> tuple[Paragraph, ...]:
    return (Paragraph(f"{count} more {what} are left out here."),) * (count > 0)


def _board(machine: Machine, board: Sequence[Standing], *, narrowed: bool) -> Table:
    sheet, (rows, left_out) = machine.sheet, _rows(machine.sheet, board, MAX_ROWS)
    families = [found.event.family for found in board]
    figures = [entry.figure for found in board for entry in found.ranked]
    notes = [_answer(sheet, board), *absent.notes(sheet, families)]
    if any(standings.only_tried(sheet, family) for family in families):
        notes.append(Paragraph("SUPERCOP times the separate jobs for its winner only."))
    if not any(found.lead for found in board):  # or else the table of ratios says these
        notes += (*_without_ratio(sheet, board, narrowed=narrowed), *leads.advice_on_use(sheet, board))
    return Table(
        f"{machine.place}: {subjects(families)}, in {sheet.unit}",
        (Column("implementation"), *(Column(found.event.label, True, found.event.detail) for found in board), WHOSE),
        tuple(rows),
        (*notes, leads.conditions(sheet, figures), *key(rows), *_left_out(left_out, "implementations")),
        id=f"summary-{machine.label}",
        setting=setting(sheet) + _widest(sheet, figures),
    )


def _telling(found: Standing) -> tuple[bool, bool]:
    return len(found.ranked) > 1, not found.event.job.needs


def _others(machine: Machine, families: Sequence[str]) -> Iterator[Table]:
    """One row for each further primitive: its last plain job with a contest."""
    sheet, shown = machine.sheet, families[:MAX_OTHERS]
    chosen = [found for family in shown for found in sorted(standings.of_family(sheet, family), key=_telling)[-1:]]
    led = any(found.lead for found in chosen)

    def row(found: Standing) -> tuple[Cell, ...]:
        event, first, ties = found.event, found.winners[0], len(found.winners) - 1
        company = "alone" if len(found.ranked) == 1 else f"tied with {ties} more" * bool(ties)
        what = Cell(subjects([event.family])), Cell(event.label, detail=event.detail)
        ratio = [leads.cell(sheet, found)] * led
        return *what, figure_cell(event.job, first), Cell(_name(sheet, first), detail=company), *ratio

    if rows := tuple(map(row, chosen)):
        columns = (Column("primitive"), Column("job"), Column(sheet.unit, True), Column("fastest that ran"))
        notes = (
            *absent.notes(sheet, shown),
            *leads.explanations((sheet, found) for found in chosen),
            *key(rows),
            *_left_out(len(families) - MAX_OTHERS, "primitives"),
        )
        yield Table(
            f"{machine.place}: other primitives",
            (*columns, *[Column("pace25519 is")] * led),
            rows,
            notes,
            id=f"summary-{machine.label}-others",
            setting=setting(sheet) + _widest(sheet, [found.winners[0] for found in chosen]),
        )


def _split(sheet: Sheet) -> tuple[list[Standing], list[str]]:
    """The standings of Ed25519 and X25519, or else of the first primitive that has any; and the other primitives."""
    families = standings.families(sheet)
    for chosen in ([family for family in families if family in COMMON_NAMES], *([family] for family in families)):
        if board := [found for family in chosen for found in standings.of_family(sheet, family)]:
            return board, [family for family in families if family not in chosen]
    return [], []


def _caveats(machine: Machine) -> Iterator[Paragraph]:
    run, found = machine.sheet.run, []
    if failed := [message.implementation for message in builds.messages(run, machine.sheet.names) if message.failure]:
        found.append(f"FAILED: {some(failed)}")
    if noted := [machine.sheet.names.directory(o.build) for o in run.data.outputs if o.kind == "finding"]:
        found.append(f"our stricter checks have findings for {some(noted)}")
    if slowed := [machine.sheet.names.directory(build) for build in clocks.lowered(machine.sheet)]:
        found.append(f"the core ran at a lower clock for {some(slowed)}")
    if isinstance(run.details, Imported) and run.details.cut_off:
        found.append("the data file was cut off")
    if processors.is_hybrid(run):
        found.append(HYBRID)
    if found:
        yield Paragraph(f"{machine.label}: {'; '.join(found)}. See the full report.", "warning")


def section(machines: Sequence[Machine], untimed: Sequence[Paragraph] = (), *, narrowed: bool = False) -> Section:
    """`untimed` tells of the runs that have no figure. `narrowed` is whether a selection left code out."""
    blocks: list[Block] = []
    boards = []
    for machine in machines:
        sheet, (board, rest) = machine.sheet, _split(machine.sheet)
        if board:
            boards.append((machine, board))
            blocks += [leads.of_machine(machine, board)] if any(found.lead for found in board) else []
            blocks += (_board(machine, board, narrowed=narrowed), *_others(machine, rest))
        else:
            blocks.append(Paragraph(f"{machine.place}: this run has none of the jobs that a summary shows."))
        shown = {found.event.family for found in board} | set(rest[:MAX_OTHERS] if board else ())
        blocks += absent.elsewhere(sheet, shown, machine.label)
        blocks += (*absent.causes(sheet, sorted(shown)), *_caveats(machine))
    blocks[:0] = [leads.across(boards)] if len(boards) > 1 else []
    blocks[1:1] = charts.across([(machine.place, machine.sheet, board) for machine, board in boards])
    return Section("Summary", (leads.introduction(machines), *blocks, *untimed), SUMMARY)
