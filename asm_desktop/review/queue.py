"""The events to review: listed, filtered and sorted without touching their documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from asm_desktop.common.progress import Report, Step
from asm_desktop.project.changes import Correction, Entry, Redo, Undo, Verdict
from asm_desktop.project.log import SETUP
from asm_desktop.review.feedback.doubts import Doubt, weighed
from asm_desktop.review.informative import by_informativeness
from asm_desktop.review.items import Item, Status
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Changed
from asm_desktop.review.pace import events_per_hour
from asm_desktop.review.sheets import Listing, listing_of
from asm_desktop.review.shelf import stored_listings, thinned, through_cut
from asm_desktop.review.state.judged import status_of
from asm_desktop.review.state.snapshot import rows_key

Order = Literal["reading", "confident", "informative"]
Items = tuple[Item, ...]
LISTED = frozenset(Status) - {Status.WITHDRAWN}
MOST_AT_ONCE = 20  # documents that may be opened while a person waits
_PATTERNS = attrgetter("patterns")
_CONTEXT = 60  # characters on each side of a trigger in a concordance


class Query(Struct, frozen=True):
    document: str = ""
    statuses: frozenset[Status] = LISTED
    type: str = ""
    pattern: int | None = None
    entity: str = ""  # part of the name of an entity anywhere in the event
    text: str = ""  # part of its sentence
    flagged: bool = False  # only those flagged for later, or for breaking the schema
    order: Order = "reading"
    below_cut: bool = False  # undecided ones under the cut too


class DocumentRow(NamedTuple):
    id: str
    decided: int = 0
    total: int = 0
    complete: bool = False
    ready: bool = False  # it has been parsed and matched


class Progress(NamedTuple):
    decided: int
    total: int
    complete: int
    documents: int
    per_hour: float | None  # None until there is enough to tell


class Line(NamedTuple):
    item: Item
    before: str
    trigger: str
    after: str


class Queue:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        project = ledger.project
        self._cut: float | None = project.setting("cut", None, float | None)
        self.default_cut: float = project.setting("default cut", 0.0, float)
        stored = dict(stored_listings(project, self.cut))
        self.listings = {id: stored.get(id) or Listing() for id in project.document_ids()}
        self.doubts: Mapping[int, Doubt] = {}
        self._items = {id: listing.items for id, listing in self.listings.items()}
        self._rows = {id: DocumentRow(id) for id in self.listings}
        self._shown: dict[str, Items] = {}  # what the cut lets through, where the row is up to date
        self._citing: defaultdict[int, set[str]] = defaultdict(set)  # or that once did
        for id in stored:
            self._note_patterns(id)
        rows = ledger.log.rows
        # Documents whose listings are behind the log. They catch up when somebody asks.
        self._behind = {
            id
            for id, listing in self.listings.items()
            if id not in stored or listing.rows != rows_key(rows.get(id, ()))
        }
        # Events whose verdicts were just undone, and which their own doubts must not hide.
        self._spared: dict[str, set[str]] = {}
        ledger.followers.append(self._follow)
        self._cut_anew()

    @property
    def ids(self) -> Collection[str]:
        return self.listings.keys()

    @property
    def cut(self) -> float:
        """The confidence under which undecided suggestions are hidden."""
        return self.default_cut if self._cut is None else self._cut

    def set_cut(self, cut: float | None) -> None:
        """None goes back to the pattern set's own."""
        self._ledger.project.set_setting("cut", cut)
        self._cut = cut
        self._cut_anew()
        self._ledger.notify(Changed(frozenset(), setup=True))

    def cut_job(self, cut: float) -> Job[None]:
        """`set_cut`, with whatever it must read from the project's file read beforehand."""
        thin = {id: each for id, each in self.listings.items() if each.floor > cut}

        def work(report: Report, _: Offload) -> dict[str, Listing]:
            stored: dict[str, Listing] = {}
            for id, listing in stored_listings(self._ledger.project, cut) if thin else ():
                report(Step("Reading suggestions", len(stored), len(self.listings)))
                stored[id] = listing
            return stored

        def finish(stored: dict[str, Listing]) -> None:
            for id in thin.keys() & stored.keys() - self._behind:
                if self.listings[id] is thin[id]:
                    self._take(id, stored[id])
            self.set_cut(cut)

        return Job("files", "Reading suggestions", work, finish)

    def documents(self) -> list[DocumentRow]:
        due = self.listings.keys() - self._shown if len(self._shown) < len(self.listings) else set()
        for id in due | self._behind:
            self._through_cut(id)
        return list(self._rows.values())

    def document(self, id: str) -> DocumentRow:
        self._through_cut(id)
        return self._rows[id]

    def progress(self) -> Progress:
        rows = self.documents()
        sums = (sum(map(attrgetter(name), rows)) for name in ("decided", "total", "complete"))
        decided, total, complete = sums
        return Progress(decided, total, complete, len(rows), events_per_hour(self._ledger.log))

    def items(self, query: Query | None = None) -> list[Item]:
        query = query or Query()
        ids: Iterable[str] = [query.document] if query.document else self.listings
        if query.order == "informative" and not query.document:
            worked_on = {id for id, rows in self._ledger.log.rows.items() if rows and id != SETUP}
            ids = by_informativeness(self.listings, worked_on)
        found: Iterable[Item] = chain.from_iterable(self._searched(id, query) for id in ids)
        if query.type:
            found = [item for item in found if item.type == query.type]
        if query.pattern is not None:
            found = [item for item in found if query.pattern in item.patterns]
        statuses = query.statuses
        if query.flagged:
            statuses = frozenset(Status) if statuses == LISTED else statuses
            found = [item for item in found if item.flagged or item.breaks_schema]
        items = [item for item in found if item.status in statuses]
        if name := query.entity.casefold():
            items = [item for item in items if name in item.entities.casefold()]
        if query.order == "confident":
            items.sort(key=attrgetter("confidence"), reverse=True)
        return items

    def find(self, document: str, key: str) -> Item | None:
        items = self._of(document) if document in self.listings else ()
        return next((item for item in items if item.key == key), None)

    def siblings(self, item: Item) -> list[Item]:
        """The listed events on the same trigger, itself among them."""
        listed = {each.key for each in self.items(Query(item.document))} | {item.key}
        own = (each for each in self._of(item.document) if each.offset == item.offset)
        return [each for each in own if each.key in listed]

    def concordance(self, items: Iterable[Item]) -> list[Line]:
        lines = []
        for item in items:
            self._of(item.document, item.confidence)
            listing = self.listings[item.document]
            sentence = listing.sentences[item.sentence]
            at = max(0, item.offset - listing.starts[item.sentence])
            before, rest = sentence[max(0, at - _CONTEXT) : at], " ".join(sentence[at:].split())
            after = rest[len(item.trigger) :][:_CONTEXT]
            lines.append(
                Line(item, before.replace("\n", " ").replace("\r", ""), item.trigger, after)
            )
        return lines

    def catch_up(self, document: str) -> tuple[Items, Items]:
        """The document's items as they were last seen, and as they are."""
        return self._items[document], self._of(document)

    def take_listing(self, document: str, listing: Listing) -> tuple[Items, Items]:
        """The document's items before and after."""
        before = self._items.get(document, ())
        self._take(document, listing)
        after = self._of(document)
        if self.listings[document] is listing and document not in self._ledger.recent:
            self._place(document, thinned(listing, self.cut, {}))
        return before, after

    def take_doubts(
        self, doubts: Mapping[int, Doubt], latest: bool = True
    ) -> list[tuple[str, Items, Items]]:
        """Each document whose items they change, with those items before and after."""
        old, self.doubts = self.doubts, doubts
        changed = {id for id in old.keys() | doubts.keys() if old.get(id) != doubts.get(id)}
        changes = []
        spared = self._spared
        if latest:
            self._spared = {}
        for id in sorted(set(spared).union(*(self._citing.get(each, ()) for each in changed))):
            before = self._items[id]
            self._weigh(id)
            if before != self._items[id]:
                changes.append((id, before, self._items[id]))
        return changes

    def take_default_cut(self, cut: float) -> None:
        if cut != self.default_cut:
            self._ledger.project.set_setting("default cut", cut)
            self.default_cut = cut
            self._cut_anew()

    def _cut_anew(self) -> None:
        self._shown.clear()
        for id in self.listings.keys() - self._behind:
            self._through_cut(id)

    def _follow(self, entry: Entry, subjects: set[str]) -> None:
        first = entry.changes[0]
        target = self._ledger.log.entries[
            first.entry if isinstance(first, Undo | Redo) else entry.id
        ]
        statuses: defaultdict[str, dict[str, Status]] = defaultdict(dict)
        for change in target.changes:
            if isinstance(change, Verdict | Correction) and isinstance(first, Undo):
                self._spared.setdefault(change.document, set()).add(change.key)
                statuses[change.document][change.key] = Status.UNDECIDED
            elif isinstance(change, Verdict):
                statuses[change.document][change.key] = status_of(change.accepted)
        documents = subjects - {SETUP}
        if len(documents) > MOST_AT_ONCE:
            # Opening them all would take too long, so the background works out the details.
            waiting = {id for id in documents if self.listings[id].ready} - {*self._ledger.recent}
            documents -= waiting
            for id in waiting & statuses.keys() - self._behind:
                own, listing = statuses[id], self.listings[id]
                items = (
                    replace(i, status=own[i.key]) if i.key in own else i for i in listing.items
                )
                self._place(id, replace(listing, items=tuple(items)))
        self._behind |= documents
        if SETUP in subjects:  # the others follow as the background gets to them
            self._behind.update(self._ledger.recent)

    def _of(self, document: str, down_to: float = 0.0) -> Items:
        if self.listings[document].floor > down_to and document not in self._behind:
            self._take(
                document, self._ledger.project.cached("listings", document, Listing) or Listing()
            )
        if document in self._behind:
            opened, settings = self._ledger.opened(document), self._ledger.settings
            rows = rows_key(opened.dossier.rows)
            self._place(document, listing_of(opened.work, opened.sheet, settings, rows))
        return self._items[document]

    def _take(self, document: str, stored: Listing) -> None:
        self._place(document, stored)
        if stored.rows != rows_key(self._ledger.log.rows.get(document, ())):
            self._behind.add(document)

    def _place(self, document: str, listing: Listing) -> None:
        self.listings[document] = listing
        self._rows.setdefault(document, DocumentRow(document))
        self._behind.discard(document)
        self._note_patterns(document)
        self._weigh(document)

    def _note_patterns(self, document: str) -> None:
        for pattern in set(chain.from_iterable(map(_PATTERNS, self.listings[document].items))):
            self._citing[pattern].add(document)

    def _weigh(self, document: str) -> None:
        items, spared = self.listings[document].items, self._spared.get(document, ())
        is_clear = self.doubts.keys().isdisjoint
        self._items[document] = tuple(
            [
                i if is_clear(i.patterns) or i.key in spared else weighed(i, self.doubts)
                for i in items
            ]
        )
        self._shown.pop(document, None)

    def _through_cut(self, id: str) -> Items:
        if id in self._behind or id not in self._shown:
            kept = self._shown[id] = tuple(through_cut(self._of(id, self.cut), self.cut))
            statuses, listing = [item.status for item in kept], self.listings[id]
            decided = statuses.count(Status.ACCEPTED) + statuses.count(Status.REJECTED)
            total = len(statuses) - statuses.count(Status.WITHDRAWN)
            self._rows[id] = DocumentRow(id, decided, total, listing.complete, listing.ready)
        return self._shown[id]

    def _searched(self, document: str, query: Query) -> Sequence[Item]:
        items = self._of(document) if query.below_cut else self._through_cut(document)
        if not (text := query.text.casefold()):
            return items
        sentences = enumerate(self.listings[document].sentences)
        numbers = {at for at, sentence in sentences if text in sentence.casefold()}
        return [item for item in items if item.sentence in numbers] if numbers else ()
