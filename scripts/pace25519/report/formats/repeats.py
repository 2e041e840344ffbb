"""Says a caveat once on a page. The model has it on every table, for the formats in which a table stands alone."""

from dataclasses import replace

from ..model import SUMMARY, Block, Page, Paragraph, Report, Table, Trust

CLAUSES = "; "
ALWAYS = ("answer", "absent")  # a ratio misleads without these


def _for_reading(block: Block) -> Block:
    """Without the columns that repeat a machine's page."""
    if not isinstance(block, Table):
        return block
    return block.only([i for i, column in enumerate(block.columns) if not column.for_paper])


def _page(page: Page) -> Page:
    clocks: set[tuple[str, ...]] = set()
    notes: set[Paragraph] = set()

    def brief(trust: Trust) -> Trust:
        """The reason's first clause is about the counter, and the rest about this table's figures."""
        general, _, own = trust.reason.partition(CLAUSES)
        counters = {(who, trust.counter, trust.boost) for who in trust.who.split(", ")}
        reasons = {(*counter, general) for counter in counters}
        counter, reason = trust.counter * (not counters <= clocks), own if reasons <= clocks else trust.reason
        clocks.update(counters, reasons)
        return replace(trust, counter=counter, reason=reason)

    def block(found: Block) -> Block:
        if not isinstance(found, Table):
            return found
        gaps = any(cell.why for row in found.rows for cell in row)  # its last note then explains them
        fresh = tuple(
            note
            for note in found.notes
            if note.role in ALWAYS or note not in notes or (gaps and note is found.notes[-1])
        )
        notes.update(fresh)
        return replace(found, trust=tuple(map(brief, found.trust)), notes=fresh)

    sections = []
    for section in page.sections:
        notes.clear()
        shortened = map(_for_reading if section.id == SUMMARY else block, section.blocks)
        sections.append(replace(section, blocks=tuple(shortened)))
    return replace(page, sections=tuple(sections))


def said_once(report: Report) -> Report:
    return replace(report, pages=tuple(map(_page, report.pages)))
