"""Keeps the stored suggestions equal to what the live rows of the log would give afresh.

One job at a time uses it, on a worker thread.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from asm_desktop.common.progress import Report, silent
from asm_desktop.common.right_of_way import give_way
from asm_desktop.extraction.extractor import Extractor
from asm_desktop.matching.matcher import Matcher
from asm_desktop.patterns.pattern import Pattern
from asm_desktop.project.log import SETUP
from asm_desktop.project.store import digest, packed
from asm_desktop.review.feedback import bulk, signatures
from asm_desktop.review.feedback.drafting import UNDONE, Draft, drafted, frame_of, sentences_of
from asm_desktop.review.feedback.engine import Engine, Refresh, base_set, version_content, warm_up
from asm_desktop.review.feedback.teacher import Lessons, Teacher
from asm_desktop.review.jobs import Offload
from asm_desktop.review.sheets import Sheet
from asm_desktop.review.state.sentences import Sentences
from asm_desktop.review.state.snapshot import Dossier, Snapshot
from asm_desktop.syntax.graph import SentenceGraph

_SLICE_SECONDS = 0.2


class Update(NamedTuple):
    engine: Engine
    earlier: Lessons | None  # None when it started afresh, so that nothing was just learned
    drafts: list[Draft]
    outdated: list[str]  # documents that must be matched whole
    unfinished: bool


class _Probe(NamedTuple):
    """Tells cheaply whether a change to one pattern can matter in a sentence."""

    matcher: Matcher | None  # None when it always can
    floor: float = -1.0  # matches up to this distance are as they were

    def finds(self, graph: SentenceGraph) -> bool:
        if self.matcher is None:
            return True
        matches = self.matcher.matches(graph, event_nodes=range(len(graph.nodes)))
        return matches.cut_short or bool((matches.distances > self.floor).any())


class Suggester:
    def __init__(self) -> None:
        self._epoch = -1
        self._settings: object = None
        self._index = signatures.TriggerIndex()
        self._pending: defaultdict[str, list[tuple[int, _Probe]]] = defaultdict(list)
        self._overrides: dict[int, Pattern] = {}
        self._encoded: bytes | None = None

    def learn(
        self,
        snapshot: Snapshot,
        epoch: int,
        model: str,
        touched: Collection[str],
        offload: Offload,
    ) -> Update:
        """Take in the touched documents' verdicts, and rematch for a slice of time."""
        end = time.monotonic() + _SLICE_SECONDS
        afresh = epoch != self._epoch
        earlier = None if afresh else self._engine.lessons
        if afresh:
            self._start(snapshot, epoch, model, offload)
        opened = self._study(snapshot, touched)
        self._outdated: list[str] = []
        if afresh or touched:
            self._take(self._teacher.lessons(*self._learned), snapshot, rematch=not afresh)
        drafts = [self._rematched(snapshot, *each) for each in opened]
        while self._pending and (time.monotonic() < end or not drafts):
            dossier = snapshot.dossier(next(iter(self._pending)))
            if dossier.prepared is None:
                del self._pending[dossier.id]
            else:
                drafts.append(self._rematched(snapshot, dossier, None))
        made = self._stored(snapshot, filter(None, drafts))
        return Update(self._engine, earlier, made, self._outdated, bool(self._pending))

    def extract(
        self, snapshot: Snapshot, documents: Sequence[str], report: Report, offload: Offload
    ) -> list[Draft]:
        """Match the first few of these documents whole."""
        dossiers = [dossier for dossier in map(snapshot.dossier, documents) if dossier.prepared]
        batch = [(dossier, _sheet(snapshot, dossier.id)) for dossier in dossiers]
        self._encoded = self._encoded or msgspec.msgpack.encode(list(self._overrides.values()))
        arguments = self._key, self._encoded, self._epoch, batch
        while (drafts := offload(bulk.draft_slice, *arguments, report=report)) is None:
            self._supply(snapshot, report, offload)
        return self._stored(snapshot, drafts)

    def _supply(self, snapshot: Snapshot, report: Report, offload: Offload) -> None:
        content = version_content(snapshot.project, snapshot.settings.version)
        supplies = bulk.Supplies(content, snapshot.settings.set_edits, self._engine.base.model)
        offload(bulk.supply, self._key, supplies, report=report)

    def _start(self, snapshot: Snapshot, epoch: int, model: str, offload: Offload) -> None:
        project, settings = snapshot.project, snapshot.settings
        if settings is not self._settings:
            content = version_content(project, settings.version)
            self._original = base_set(content, settings.set_edits)
        stored = project.attachment(model) if model else None
        refresh = project.unpacked(stored, Refresh) if stored else None
        base = replace(self._original, model=refresh.model) if refresh else self._original
        self._learned = (refresh.loosened, refresh.absorbed) if refresh else (frozenset(), 0)
        extractor = Extractor(base)
        self._key = digest(settings.version.content, settings.set_edits, base.model)
        bulk.keep(self._key, extractor)
        self._engine = Engine(base, Lessons(), extractor, extractor.matcher)
        if self._epoch < 0:
            self._supply(snapshot, silent, offload)  # so that any compiling happens over there
            warm_up(extractor)
            for document, content in project.all_cached("signatures", bytes):
                self._index.put(document, content)
        if settings is not self._settings:
            self._teacher = Teacher(self._original, extractor.matcher, settings.is_ranked)
            for document in (id for id, rows in snapshot.rows.items() if id != SETUP and rows):
                self._study(snapshot, [document])
        self._overrides, self._encoded = {}, None
        self._pending.clear()
        self._epoch, self._settings = epoch, settings

    def _study(
        self, snapshot: Snapshot, documents: Iterable[str]
    ) -> list[tuple[Dossier, Sentences]]:
        opened = []
        for dossier in map(snapshot.dossier, documents):
            if dossier.prepared is None:
                self._teacher.forget(dossier.id)
                continue
            sentences = sentences_of(dossier)
            self._teacher.study(sentences, frame_of(0, dossier, sentences))
            opened.append((dossier, sentences))
        return opened

    def _take(self, lessons: Lessons, snapshot: Snapshot, rematch: bool) -> None:
        base, extractor = self._engine.base, self._engine.extractor
        old, new = self._overrides, lessons.overrides(base, snapshot.settings.is_ranked)
        changed = [id for id in sorted(old.keys() | new.keys()) if old.get(id) != new.get(id)]
        if changed:
            extractor = extractor.with_patterns(
                [
                    new.get(id) or base.by_id.get(id) or replace(old[id], retired=UNDONE)
                    for id in changed
                ]
            )
            self._overrides, self._encoded = new, None
        self._engine = Engine(base, lessons, extractor, self._teacher.matcher)
        for id in changed if rematch else ():
            versions = [each.get(id) or base.by_id.get(id) for each in (old, new)]
            self._queue([each for each in versions if each and not each.retired], (old, new))

    def _queue(
        self, versions: Sequence[Pattern], overrides: Sequence[Mapping[int, Pattern]]
    ) -> None:
        """Note the sentences in which it may matter that one pattern came, went or changed."""
        if not versions:
            return
        base = self._engine.base
        widest = max(versions, key=lambda each: each.threshold)
        trigger = base.style.rules.trigger_key(widest)
        always_there = self._teacher.knows_trigger(widest) or all(
            any(base.style.rules.trigger_key(each) == trigger for each in own.values())
            for own in overrides
        )
        if always_there:
            alike = len({replace(each, threshold=0.0) for each in versions}) == 1 < len(versions)
            floor = min(each.threshold for each in versions) if alike else -1.0
            probe = _Probe(
                Matcher(replace(base, patterns=tuple(dict.fromkeys([widest, *versions])))), floor
            )
            needs = [
                signatures.needed(each, base.style) for own in versions for each in own.variants
            ]
        else:  # any pattern can now take this word as a sub-event's trigger, or no longer can
            probe, needs = _Probe(None), [signatures.trigger_needed(widest, base.style)]
        for document, at in self._index.sentences(needs):
            self._pending[document].append((at, probe))

    def _rematched(
        self, snapshot: Snapshot, dossier: Dossier, sentences: Sentences | None
    ) -> Draft | None:
        """Without `sentences` the document's own verdicts are as its sheet knows them."""
        give_way()
        touched = sentences is not None
        sentences = sentences or sentences_of(dossier)
        pending = self._pending.pop(dossier.id, [])
        forced: set[int] = set()
        for at, probe in pending:
            if at not in forced and at < len(sentences.spans) and probe.finds(sentences.graph(at)):
                forced.add(at)
        if not forced and not touched and not dossier.rows:
            return None
        old = _sheet(snapshot, dossier.id)
        if old.frame != frame_of(self._epoch, dossier, sentences):
            self._outdated.append(dossier.id)
            if pending and old.frame:  # it has missed a lesson, so its frame must not come back
                spoiled = "", packed(replace(old, frame="outdated"))
                snapshot.project.put_cached({("suggestions", dossier.id): spoiled})
            return None
        if not forced and not touched:
            return None
        return drafted(self._epoch, dossier, sentences, old, self._engine.extractor, forced)

    def _stored(self, snapshot: Snapshot, drafts: Iterable[Draft]) -> list[Draft]:
        made = list(drafts)
        for start in range(0, len(made), 50):
            rows = (draft.stored.items() for draft in made[start : start + 50])
            snapshot.project.put_cached({key: row for own in rows for key, row in own})
        for draft in made:
            if draft.signatures is not None:
                self._index.put(draft.document, draft.signatures)
        return made


def _sheet(snapshot: Snapshot, document: str) -> Sheet:
    return snapshot.project.cached("suggestions", document, Sheet) or Sheet()
