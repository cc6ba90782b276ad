"""What a person can ask and change about a project's patterns and parses."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from asm_desktop.annotations.document import Document, Span
from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report
from asm_desktop.extraction.diagnosis.causes import Cause, Diagnosis
from asm_desktop.extraction.diagnosis.concordance import Concordance
from asm_desktop.extraction.diagnosis.evaluation import Evaluation
from asm_desktop.extraction.diagnosis.fixes import Fix
from asm_desktop.extraction.diagnosis.lines import Line
from asm_desktop.extraction.diagnosis.misses import Inquiry
from asm_desktop.extraction.diagnosis.previews import Preview
from asm_desktop.extraction.diagnosis.reach import Reach
from asm_desktop.extraction.diagnosis.survey import Paper
from asm_desktop.learning.corpus import article_of
from asm_desktop.learning.ranked.model import fingerprint
from asm_desktop.matching.match import UNSETTLED, Match, Settled
from asm_desktop.patterns.merging import Comparison, compared, fresh_numbers
from asm_desktop.patterns.pattern import EDITED, RULE, TAUGHT, TRIGGER, Pattern
from asm_desktop.project.changes import Change, HoldOut, ParseRepair, PatternEdit, Verdict
from asm_desktop.review.background import Background
from asm_desktop.review.debugging import surveying
from asm_desktop.review.debugging.answers import Answer, Listed, answer, listing, row_of, story
from asm_desktop.review.debugging.papers import TYPED, paper_of, typed_paper
from asm_desktop.review.explanation import MatchStory
from asm_desktop.review.feedback.engine import Engine
from asm_desktop.review.feedback.refreshing import TEACHING
from asm_desktop.review.items import Status
from asm_desktop.review.jobs import Job, Lane, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Outcome
from asm_desktop.review.queue import Query, Queue
from asm_desktop.syntax.graph import SentenceGraph, sentence_graphs
from asm_desktop.syntax.parse import Sentence

T = TypeVar("T")
_MOST_SOURCES = 100
_CONTEXT = 90  # characters


class Inspection(NamedTuple):
    graph: SentenceGraph
    events: list[Listed]
    answer: Answer | None  # None when the sentence has no event to ask about
    row: int = 0  # of the event that the answer is about, or of one that differs only in detail


class Debugger:
    def __init__(self, ledger: Ledger, queue: Queue, background: Background) -> None:
        self._ledger, self._queue, self._background = ledger, queue, background
        self._surveying = surveying.Surveying()
        self._reach: Reach | None = None
        self._inquiry: Inquiry | None = None

    @property
    def is_ready(self) -> bool:
        """Whether the patterns are loaded, with every edit so far."""
        return self._background.engine is not None and self._background.is_loaded

    def paper(self, document: str) -> Paper | None:
        """None until it is parsed."""
        opened = self._ledger.opened(document)
        prepared = opened.dossier.prepared
        return paper_of(opened.work, prepared.parse, self._ledger.settings) if prepared else None

    def typed_job(self, text: str) -> Job[Paper]:
        settings, project = self._ledger.settings, self._ledger.project

        def work(report: Report, offload: Offload) -> Paper:
            names = project.attachment(settings.names.names)
            return offload(typed_paper, text, settings, names, report=report)

        return _job("parsing", "Parsing the sentence", work)

    def inspection_job(self, paper: Paper, number: int, event: EventTree | None) -> Job[Inspection]:
        """A sentence's events by the patterns alone, and the answer about one, or the first."""
        extractor, cut, id = self._engine.extractor, self._queue.cut, paper.document.id
        event = event and self._ledger.settings.mapped_event(event)
        settled = _settled(paper, event)

        def work(report: Report, offload: Offload) -> Inspection:
            if (reach := self._reach) is None or reach.extractor is not extractor:
                reach = self._reach = Reach(extractor)
            graph = sentence_graphs(paper.document, paper.parse)[number]
            inquiry = self._inquiry  # further questions about a sentence need no new run
            same = inquiry and (inquiry.reach, inquiry.graph, inquiry.cut) == (reach, graph, cut)
            if not (inquiry and same and inquiry.likeness is paper.likeness):
                inquiry = self._inquiry = Inquiry(reach, graph, paper.likeness, cut)
            events = listing(inquiry, paper)
            asked = event or next((each.event for each in events), None)
            if settled.accepted:
                inquiry = Inquiry(reach, graph, paper.likeness, cut, settled)
            sentence = paper.parse.sentences[number]
            if asked is None:
                return Inspection(graph, events, None)
            told, row = answer(inquiry, paper, sentence, asked), row_of(asked, events, paper)
            return Inspection(graph, [told.listed] * (row is None) + events, told, row or 0)

        def finish(made: Inspection) -> Inspection:
            return made._replace(answer=made.answer and self._with_history(id, made.answer))

        return Job("files", "Explaining", work, finish)

    def story(self, match: Match, graph: SentenceGraph) -> MatchStory:
        return story(match, graph, self._engine)

    def sources_job(self, pattern: Pattern) -> Job[list[Line]]:
        """The sentences that it was learned from, as far as the project holds them."""
        project, start = self._ledger.project, pattern.nodes[TRIGGER].lemma[:2]
        own = self._engine.pattern_set.by_id.get(pattern.id, pattern).sources
        places = dict.fromkeys((s.document, s.offset) for s in own if s.document in self._queue.ids)

        def work(report: Report, offload: Offload) -> list[Line]:
            lines = []
            for id, offset in list(places)[:_MOST_SOURCES]:
                text = project.source(id).document.text
                word = re.compile(r"\S\w*").match(text, offset)
                # Another corpus may have used this id for another text.
                if word and start in text[offset : offset + 40].lower():
                    before = text[max(0, offset - _CONTEXT) : offset].replace("\n", " ")
                    after = text[word.end() :][:_CONTEXT].replace("\n", " ")
                    event = EventTree(pattern.type, Span(*word.span()))
                    lines.append(Line(id, event, before, word[0], after, "", True))
            return lines

        return _job("files", "Finding sources", work)

    def preview_job(self, fix: Fix) -> Job[Preview]:
        return self._survey("Previewing", surveying.preview, fix, self._queue.cut)

    def concordance_job(self, pattern: Pattern, up_to: float) -> Job[Concordance]:
        return self._survey("Matching", surveying.concordance, pattern, up_to)

    def evaluation_job(self, only: Collection[str] | None = None) -> Job[Evaluation]:
        return self._survey("Evaluating", surveying.evaluate, self._queue.cut, only)

    def ahead_job(self) -> Job[bool]:
        """A slice of the work that makes previews quick. It gives whether more is left."""
        return self._survey("Indexing sentences", surveying.work_ahead)

    def comparison_job(self, choice: str | Path) -> Job[Comparison]:
        ours = self._engine.pattern_set
        return _job(
            "files", "Comparing", lambda report, call: call(compared, ours, choice, report=report)
        )

    def as_rule(self, pattern: Pattern) -> Pattern:
        """A copy under a new number, with no record."""
        id = next(fresh_numbers(self._engine.pattern_set))
        return replace(pattern, id=id, origin=RULE, pinned=True, retired="", right=1, wrong=0)

    def edit(self, edited: Pattern, title: str) -> Fix:
        """The change that puts a pattern, as the browser shows it, in place of its original."""
        original = self._engine.extractor.pattern_set.by_id.get(edited.id)
        if original is None:
            return Fix("edit", title, (edited,))
        # The project's verdicts are counted anew, and a record says nothing of another graph.
        own = replace(edited, right=original.right, wrong=original.wrong, sources=original.sources)
        if set(map(fingerprint, original.variants)).isdisjoint(map(fingerprint, edited.variants)):
            origin = edited.origin if edited.origin in (RULE, TAUGHT) else EDITED
            own = replace(own, right=1, wrong=0, origin=origin)
        return Fix("edit", title, (own,))

    def apply(self, fix: Fix) -> Outcome:
        """For a fix of patterns or a parse. The cut is the queue's to set."""
        if not self.is_ready:
            raise UserError("The last change is still being loaded; try again in a moment.")
        changes: list[Change] = [PatternEdit(self._ledger.settings.version.number, fix.patterns)]
        if fix.sentence and fix.document != TYPED:
            changes.append(ParseRepair(fix.document, (fix.sentence,)))
        return self._ledger.record(f"Applied: {fix.title[0].lower()}{fix.title[1:]}.", changes)

    def repair(self, document: str, sentences: Sequence[Sentence], line: str) -> Outcome:
        return self._ledger.record(line, [ParseRepair(document, tuple(sentences))])

    @property
    def held_out(self) -> frozenset[str]:
        return self._ledger.settings.held_out

    def hold_out(self, documents: Collection[str]) -> Outcome:
        """Exactly these documents are then held out."""
        freed = tuple(sorted(self.held_out.difference(documents)))
        changes = [HoldOut(freed, False), HoldOut(tuple(sorted(documents)), True)]
        return self._ledger.record(f"Holding out {counted(len(documents), 'document')}.", changes)

    def teachers(self, documents: Collection[str]) -> list[str]:
        """Those whose articles have taught a pattern or its model, which flatters their score."""
        patterns = self._engine.pattern_set.patterns
        taught = {source.document for pattern in patterns for source in pattern.sources}
        taught.update(self._ledger.settings.version.learned_from)
        taught.update(
            id
            for id in documents
            if id not in self.held_out
            and any(isinstance(row.change, TEACHING) for row in self._ledger.log.rows.get(id, ()))
        )
        articles = {article_of(Document(id, "")) for id in taught}
        return [id for id in documents if article_of(Document(id, "")) in articles]

    def last_change(self, pattern: int) -> str:
        """Who or what last narrowed or changed the pattern, and when."""
        settings, rows = self._ledger.settings, self._ledger.log.rows
        if (doubt := self._engine.lessons.doubts.get(pattern)) and doubt.limit is not None:
            items = self._queue.items(Query(pattern=pattern, statuses=frozenset([Status.REJECTED])))
            verdicts = (
                row
                for item in items
                for row in rows.get(item.document, ())
                if isinstance(row.change, Verdict) and row.change.key == item.key
            )
            row = max(verdicts, key=lambda each: each.number, default=None)
            when = f", the last{_by(row.curator, row.time)}" if row else ""
            return f"Rejections narrowed it{when}."
        for row in reversed(settings.pattern_rows):
            edit = row.change
            assert isinstance(edit, PatternEdit)
            if edit.version == settings.version.number and pattern in (p.id for p in edit.patterns):
                return f"It was edited{_by(row.curator, row.time)}."
        version = settings.version
        return f"It came so with the set “{version.name}”, added{_by('', version.time)}."

    @property
    def _engine(self) -> Engine:
        return self._background.loaded_engine

    def _survey(self, title: str, ask: Callable[..., T], *arguments: object) -> Job[T]:
        snapshot, pattern_set = self._ledger.snapshot(), self._engine.extractor.pattern_set
        return self._surveying.job(title, snapshot, pattern_set, ask, *arguments)

    def _with_history(self, document: str, told: Answer) -> Answer:
        """Add what only the project knows: its verdicts, and when a pattern changed."""
        diagnosis, event = told.diagnosis, told.listed.event
        if diagnosis and diagnosis.root.cause in (Cause.RETIRED, Cause.DISTANCE):
            text = f"{diagnosis.text} {self.last_change(diagnosis.root.near[0].pattern.id)}"
            return told._replace(diagnosis=diagnosis._replace(text=text))
        item = self._queue.find(document, event.key)
        if diagnosis or item is None or told.listed.right:
            return told
        changes = " ".join(
            self.last_change(id) for id in item.patterns if id in self._queue.shelf.doubts
        )
        if item.status is Status.WITHDRAWN:
            return told._replace(
                diagnosis=Diagnosis(Cause.REJECTED, f"{item.reason} {changes}", event)
            )
        if item.status is Status.UNDECIDED and item.confidence < self._queue.cut:
            text = f"Rejections of its patterns' other matches lowered it to {item.confidence:.0%}."
            return told._replace(diagnosis=Diagnosis(Cause.CUT, text, event))
        return told


def _settled(paper: Paper, event: EventTree | None) -> Settled:
    """In a document still under review, a suggestion may stand on accepted sub-events."""
    if event is None or paper.gold.complete_types:
        return UNSETTLED
    return Settled(tuple(each for each in event.sub_events if paper.verdict(each)))


def _job(lane: Lane, title: str, work: Callable[[Report, Offload], T]) -> Job[T]:
    return Job(lane, title, work, lambda result: result)


def _by(curator: str, time: str) -> str:
    moment = datetime.fromisoformat(time).astimezone()
    return f" by {curator}" * bool(curator) + f" on {moment.day} {moment:%b %Y at %H:%M}"
