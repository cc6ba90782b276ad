"""Questions about the whole project, answered by a process that keeps its survey between calls."""

import threading
import time
import uuid
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from asm_desktop.common.progress import Report, Step
from asm_desktop.extraction.diagnosis import previews
from asm_desktop.extraction.diagnosis.concordance import Concordance, concordance_of
from asm_desktop.extraction.diagnosis.evaluation import Evaluation, Examiner
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.survey import Survey
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.project.store import digest
from asm_desktop.review.debugging.papers import paper_of
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.state.snapshot import Dossier, Snapshot, rows_key

T = TypeVar("T")
_BATCH = 40  # documents
_SLICE_SECONDS = 0.3


class _Kept:
    owner = patterns = ""
    stamps: dict[str, str]
    examiner: Examiner


class Surveying:
    def __init__(self) -> None:
        self._owner = uuid.uuid4().hex
        self._turn = threading.Lock()
        self._sent: tuple[PatternSet | None, str] = None, ""

    def job(
        self,
        title: str,
        snapshot: Snapshot,
        pattern_set: PatternSet,
        ask: Callable[..., T],
        *arguments: object,
    ) -> Job[T]:
        """`ask` is one of this module's functions."""

        def work(report: Report, offload: Offload) -> T:
            with self._turn:
                report(Step(title))
                self._bring_up_to_date(snapshot, pattern_set, report, offload)
                return offload(ask, *arguments, report=report)

        return Job("debugging", title, work, lambda result: result)

    def _bring_up_to_date(
        self, snapshot: Snapshot, pattern_set: PatternSet, report: Report, offload: Offload
    ) -> None:
        if self._sent[0] is not pattern_set:
            self._sent = pattern_set, uuid.uuid4().hex
        patterns, known = offload(_state, self._owner, report=report)
        if patterns != self._sent[1]:
            offload(_use, self._owner, *self._sent, report=report)
        schema = digest([row.number for row in snapshot.settings.schema_rows])
        stamps = {
            id: f"{schema}/{stamp}/{rows_key(snapshot.rows.get(id, ()))}"
            for id, stamp in snapshot.project.stamps("parses").items()
        }
        due = [id for id, stamp in stamps.items() if known.get(id) != stamp]
        for start in range(0, len(due), _BATCH):
            report(Step("Indexing sentences", start, len(due)))
            batch = [(snapshot.dossier(id), stamps[id]) for id in due[start : start + _BATCH]]
            offload(_put, batch, report=report)


def preview(fix: Fix, cut: float, report: Report) -> previews.Preview:
    return previews.preview(_Kept.examiner, fix, cut, report)


def concordance(pattern: Pattern, up_to: float, report: Report) -> Concordance:
    return concordance_of(_Kept.examiner.survey, pattern, up_to, report)


def evaluate(cut: float, only: Collection[str] | None, report: Report) -> Evaluation:
    return _Kept.examiner.evaluate(cut, only, report)


def work_ahead(report: Report) -> bool:
    """Find some sentences' events before a preview needs them. Returns whether any are left."""
    survey, end = _Kept.examiner.survey, time.monotonic() + _SLICE_SECONDS
    for sentence in survey.sentences():
        if sentence.outcome is None:
            survey.outcome(sentence)
            if time.monotonic() > end:
                return True
    return False


def _state(owner: str, report: Report) -> tuple[str, dict[str, str]]:
    return (_Kept.patterns, _Kept.stamps) if _Kept.owner == owner else ("", {})


def _use(owner: str, pattern_set: PatternSet, name: str, report: Report) -> None:
    if _Kept.owner == owner:
        _Kept.examiner.survey.use(pattern_set)
    else:
        _Kept.examiner, _Kept.stamps = Examiner(Survey(pattern_set)), {}
    _Kept.owner, _Kept.patterns = owner, name


def _put(batch: Sequence[tuple[Dossier, str]], report: Report) -> None:
    for dossier, stamp in batch:
        if dossier.prepared:
            paper = paper_of(dossier.work(), dossier.prepared.parse, dossier.settings)
            _Kept.examiner.survey.put(paper)
            _Kept.stamps[dossier.id] = stamp
