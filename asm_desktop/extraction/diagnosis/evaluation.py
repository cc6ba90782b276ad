"""The official scores of a survey's complete documents, and every error with its cause."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import event_trees, with_events
from asm_desktop.common.progress import Report, silent, tracked
from asm_desktop.extraction.diagnosis.causes import Cause, Diagnosis
from asm_desktop.extraction.diagnosis.lines import Line, line_of
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.extraction.diagnosis.mistakes import why_wrong
from asm_desktop.extraction.diagnosis.reach import Reach
from asm_desktop.extraction.diagnosis.survey import Events, Paper, Survey, Surveyed
from asm_desktop.scoring.counts import Row, Scores
from asm_desktop.scoring.score import judge, score_documents
from asm_desktop.scoring.tasks import task_of

_CURVE = (0.0, 0.08, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.93)


class Error(NamedTuple):
    line: Line  # a missed event is right, and a false positive is not
    diagnosis: Diagnosis


class Evaluation(NamedTuple):
    scores: Scores
    curve: dict[float, Row]  # by cut
    errors: list[Error]
    documents: tuple[str, ...]


class Examiner:
    """It keeps each document's score until the survey's events there change."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._revision = -1
        self._rows: dict[tuple[str, float], Row] = {}

    @property
    def complete(self) -> dict[str, Paper]:
        self._catch_up()
        return self._complete

    def row(self, id: str, cut: float, changed: Mapping[Surveyed, Events] | None = None) -> Row:
        """A complete document's counts, with other events in the `changed` sentences."""
        gold = self.complete[id].gold
        if changed or (id, cut) not in self._rows:
            rows = judge(gold, self._answer(id, cut, changed or {}), self._task).rows
            if changed:
                return sum(rows.values(), Row())
            self._rows[id, cut] = sum(rows.values(), Row())
        return self._rows[id, cut]

    def total(self, cut: float, report: Report = silent) -> Row:
        return sum((self.row(id, cut) for id in tracked(self.complete, "Scoring", report)), Row())

    def evaluate(
        self, cut: float, only: Collection[str] | None = None, report: Report = silent
    ) -> Evaluation:
        ids = tuple(id for id in self.complete if only is None or id in only)
        reach, answers, errors = Reach(self.survey.extractor), [], list[Error]()
        curve = dict.fromkeys(sorted({cut, *_CURVE}), Row())
        for id in tracked(ids, "Evaluating", report):
            answers.append(self._answer(id, cut, {}))
            errors += self._errors(id, answers[-1], reach, cut)
            curve = {each: row + self.row(id, each) for each, row in curve.items()}
        scores = score_documents([self.complete[id].gold for id in ids], answers, self._task)
        return Evaluation(scores, curve, errors, ids)

    def _catch_up(self) -> None:
        if self._revision != self.survey.revision:
            papers = (own[0].paper for own in self.survey.papers.values() if own)
            self._complete = {p.document.id: p for p in papers if p.gold.complete_types}
            self._task = task_of(paper.gold for paper in self._complete.values())
            self._revision, self._rows = self.survey.revision, {}

    def _answer(self, id: str, cut: float, changed: Mapping[Surveyed, Events]) -> Document:
        gold = self.complete[id].gold
        types = set(gold.complete_types or ())
        events = (
            event
            for each in self.survey.papers[id]
            for event, confidence in (
                changed[each] if each in changed else self.survey.outcome(each).events
            )
            if confidence >= cut and all(part.type in types for part in event.walk())
        )
        return with_events(Document(id, gold.text, gold.given_entities), events)

    def _errors(self, id: str, answer: Document, reach: Reach, cut: float) -> Iterator[Error]:
        paper, sentences = self.complete[id], self.survey.papers[id]
        judgement = judge(paper.gold, answer, self._task)
        inquiries: dict[Surveyed, Inquiry] = {}
        for document, ids, missed in (
            (paper.gold, judgement.missed, True),
            (answer, judgement.wrong, False),
        ):
            trees = event_trees(document)
            flags = {each.id: each for each in document.attributes}
            for each in sorted(ids, key=lambda own: (len(own), own)):
                event = trees[each if each in trees else flags[each].target]
                start = event.trigger.start
                sentence = next((s for s in sentences if start < s.span.end), sentences[-1])
                name = paper.likeness.name(event)
                if each not in trees:
                    name = f"{flags[each].type} of {name}"
                    text = f"Its {flags[each].type} is {'missed' if missed else 'wrong'}."
                    diagnosis = Diagnosis(Cause.DETAIL, text, event)
                elif missed:
                    if sentence not in inquiries:
                        inquiries[sentence] = Inquiry(reach, sentence.graph(), paper.likeness, cut)
                    diagnosis = inquiries[sentence].why_not(event)
                else:
                    diagnosis = why_wrong(event, list(paper.events.values()), paper.likeness)
                yield Error(line_of(sentence, event, name, missed), diagnosis)
