"""The words with which every table and caption names the contestants that did not run."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from ..analysis.figures import Sheet
from ..analysis.naming import COMMON_NAMES
from ..model import Paragraph

# A table of a whole SUPERCOP run can span a thousand primitives. It counts their absentees, and names none.
MAX_PRIMITIVES = 12


def _sentence(sheet: Sheet, families: Iterable[str], place: str, *, apart: bool = False) -> str:
    """Nothing if all ran. If it stands `apart` from any table, it names even a single primitive."""
    chosen, names = list(dict.fromkeys(families)), sheet.names
    found = [each for family in chosen for each in sheet.absentees.get(family, ())]
    start = f"Did not run{f' on {place}' * bool(place)}"
    if len({each.build.family for each in found}) > MAX_PRIMITIVES:
        return f"{start}: {len(found)} implementations, which the run's warnings and failures name."
    primitives = defaultdict(list)
    for each in found:
        family = each.build.family
        primitives[names.directory(each.build), each.reason].append(COMMON_NAMES.get(family, family))
    groups = defaultdict(list)
    for (name, reason), its in primitives.items():
        groups[f"{' and '.join(its)}: " * (apart or len(chosen) > 1) + reason].append(name)
    listed = "; ".join(f"{', '.join(who)} ({why})" for why, who in groups.items())
    rivals = any(names.identities.owner(each.build) != "ours" for each in found)
    return f"{start}: {listed}.{' So the fastest rival may be missing.' * rivals}" * bool(found)


def notes(sheet: Sheet, families: Iterable[str], place: str = "") -> tuple[Paragraph, ...]:
    text = _sentence(sheet, families, place)
    return (Paragraph(text, "absent"),) * bool(text)


def elsewhere(sheet: Sheet, shown: Collection[str], place: str) -> tuple[Paragraph, ...]:
    """For the primitives that no table shows."""
    text = _sentence(sheet, (family for family in sheet.absentees if family not in shown), place, apart=True)
    return (Paragraph(text, "absent"),) * bool(text)


def caption(text: str, sheet: Sheet, families: Iterable[str], place: str = "") -> str:
    return f"{text} {_sentence(sheet, families, place)}".rstrip()


def causes(sheet: Sheet, families: Sequence[str]) -> tuple[Paragraph, ...]:
    """What it would take to run the rivals that were unavailable."""
    needs: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for each in (each for family in families for each in sheet.absentees.get(family, ())):
        if each.cause and sheet.names.identities.owner(each.build) != "ours":
            needs[each.cause][sheet.names.directory(each.build)] = None
    return tuple(Paragraph(f"{', '.join(who)}: {cause}.", "hint") for cause, who in needs.items())
