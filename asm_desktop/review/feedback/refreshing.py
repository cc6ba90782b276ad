"""Train the ranking model on the live rows of the log, up to a fixed step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from asm_desktop.common.progress import Report, tracked
from asm_desktop.matching.matcher import Matcher
from asm_desktop.project.changes import Completion, Correction, Opinion, Verdict
from asm_desktop.project.log import SETUP, Log
from asm_desktop.project.store import digest, packed
from asm_desktop.review.feedback.drafting import sentences_of
from asm_desktop.review.feedback.engine import Refresh, base_set
from asm_desktop.review.feedback.teacher import Teacher
from asm_desktop.review.state.snapshot import Dossier, Snapshot

STEP = 50  # decisions
_SEED = 0
TEACHING = Verdict | Correction | Completion | Opinion


class Milestone(NamedTuple):
    """A point in the log at which a model is trained."""

    number: int = 0  # the last row that it learns from; 0 for the pattern set's own model
    key: str = ""


def latest_milestone(log: Log) -> Milestone:
    teaching = [
        entry.number
        for id, entry in log.entries.items()
        if id in log.live and isinstance(entry.changes[0], TEACHING)
    ]
    steps = len(teaching) // STEP
    return milestone_at(log, teaching[steps * STEP - 1]) if steps else Milestone()


def milestone_at(log: Log, number: int) -> Milestone:
    live = sorted(n for id in log.live if (n := log.entries[id].number) <= number)
    setup = [row.number for row in log.rows.get(SETUP, ())]
    return Milestone(number, f"model-{digest(live, setup)}")


def dossiers_until(snapshot: Snapshot, number: int) -> list[Dossier]:
    dossiers = []
    for document, rows in snapshot.rows.items():
        if document != SETUP and rows and rows[0].number <= number:
            early = tuple(row for row in rows if row.number <= number)
            dossiers.append(replace(snapshot.dossier(document), rows=early))
    return [dossier for dossier in dossiers if dossier.prepared]


def refresh(content: bytes, dossiers: Sequence[Dossier], report: Report) -> bytes:
    """A packed `Refresh`. The dossiers all have the same settings."""
    # Only the process that trains needs this code.
    from asm_desktop.learning.ranked.training import refreshed

    base = base_set(content, dossiers[0].settings.set_edits if dossiers else ())
    teacher = Teacher(base, Matcher(base), ranked=True)
    for dossier in tracked(dossiers, "Reading decisions", report):
        teacher.study(sentences_of(dossier), "")
    taught, sources = teacher.taught()
    patterns = (
        structs.replace(each, sources=(*each.sources, *sources[id])) for id, each in taught.items()
    )
    examples = [case.example for case in teacher.cases]
    model = refreshed(base.with_patterns(patterns), examples, _SEED, report)
    if not model:  # with nothing to rank them, loose matches would only be noise
        return packed(Refresh({}, frozenset()))
    last = max((row.number for dossier in dossiers for row in dossier.rows), default=0)
    return packed(Refresh(model, frozenset(taught), last))
