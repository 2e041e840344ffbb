"""Why a run has no figure for a job."""

from ...building.operations import OPERATIONS, Job
from .figures import Sheet

ABSENT = "no directory of that name ran"


def why(sheet: Sheet, family: str, directory: str, job: Job) -> str:
    """`directory` is an identity, such as pace25519/ref."""
    identities = sheet.names.identities
    timed = [m for m in sheet.measurements(family) if identities.name(m.build) == directory]
    if timed:
        if any((m.metric, m.length) == (job.metric, job.length) for m in timed):
            return "timed only in another build"
        if not identities.by_bench:
            return "SUPERCOP does not measure this" if job.needs else "SUPERCOP measures this for its winner only"
        kin = {other.metric for each in OPERATIONS.values() for other in each.jobs if other.needs == job.needs}
        offered = not job.needs or any(m.metric in kin for m in timed)
        return "not measured in that run" if offered else "has no such function"
    absent = sheet.absentees.get(family, ())
    return next((each.reason for each in absent if identities.name(each.build) == directory), ABSENT)
