"""The events to review: listed, filtered and sorted."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from asm_desktop.project.log import SETUP
from asm_desktop.review.informative import by_informativeness
from asm_desktop.review.items import Item, Status
from asm_desktop.review.jobs import Job
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Changed
from asm_desktop.review.pace import events_per_hour
from asm_desktop.review.shelf import Items, Shelf
from asm_desktop.review.thinning import through_cut

Order = Literal["reading", "confident", "informative"]
LISTED = frozenset(Status) - {Status.WITHDRAWN}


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
        self.shelf = Shelf(ledger, self.cut)
        self.listings = self.shelf.listings
        self._rows = {id: DocumentRow(id) for id in self.listings}
        self._shown: dict[str, Items] = {}  # what the cut lets through
        self._cut_anew()

    @property
    def ids(self) -> Collection[str]:
        return self.listings.keys()

    @property
    def cut(self) -> float:
        """The confidence under which undecided suggestions are hidden."""
        return self.default_cut if self._cut is None else self._cut

    def set_cut(self, cut: float) -> None:
        self._ledger.project.set_setting("cut", cut)
        self._cut = cut
        self._cut_anew()
        self._ledger.notify(Changed(frozenset(), setup=True))

    def cut_job(self, cut: float) -> Job[None]:
        """`set_cut`, which in a large project may have much to read first."""
        return self.shelf.reading_job(cut, lambda: self.set_cut(cut))

    def documents(self) -> list[DocumentRow]:
        for id in self.shelf.changed | self.shelf.behind:
            self._through_cut(id)
        return list(map(self._rows.__getitem__, self.listings))

    def document(self, id: str) -> DocumentRow:
        self._through_cut(id)
        return self._rows[id]

    def progress(self) -> Progress:
        rows = self.documents()
        decided, total = (sum(map(attrgetter(name), rows)) for name in ("decided", "total"))
        return Progress(decided, total, events_per_hour(self._ledger.log))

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
        items = self.shelf.of(document) if document in self.listings else ()
        return next((item for item in items if item.key == key), None)

    def siblings(self, item: Item) -> list[Item]:
        """The listed events on the same trigger, itself among them."""
        listed = {each.key for each in self.items(Query(item.document))} | {item.key}
        own = (each for each in self.shelf.of(item.document) if each.offset == item.offset)
        return [each for each in own if each.key in listed]

    def concordance(self, items: Iterable[Item]) -> list[Line]:
        lines = []
        for item in items:
            if not self.listings[item.document].sentences[item.sentence]:
                self.shelf.of(item.document)
            listing = self.listings[item.document]
            sentence = listing.sentences[item.sentence]
            at = max(0, item.offset - listing.starts[item.sentence])
            before = sentence[:at].replace("\n", " ").replace("\r", "")
            after = " ".join(sentence[at:].split())[len(item.trigger) :]
            lines.append(Line(item, before, item.trigger, after))
        return lines

    def take_default_cut(self, cut: float) -> None:
        if cut != self.default_cut:
            self._ledger.project.set_setting("default cut", cut)
            self.default_cut = cut
            self._cut_anew()

    def _cut_anew(self) -> None:
        self.shelf.changed.update(self.listings)
        for id in self.listings.keys() - self.shelf.behind:
            self._through_cut(id)

    def _through_cut(self, id: str) -> Items:
        if id in self.shelf.changed or id in self.shelf.behind:
            kept = self._shown[id] = tuple(through_cut(self.shelf.of(id, self.cut), self.cut))
            self.shelf.changed.discard(id)
            statuses, listing = [item.status for item in kept], self.listings[id]
            decided = statuses.count(Status.ACCEPTED) + statuses.count(Status.REJECTED)
            total = len(statuses) - statuses.count(Status.WITHDRAWN)
            self._rows[id] = DocumentRow(id, decided, total, listing.complete, listing.ready)
        return self._shown[id]

    def _searched(self, document: str, query: Query) -> Sequence[Item]:
        items = self.shelf.of(document) if query.below_cut else self._through_cut(document)
        if not (text := query.text.casefold()):
            return items
        sentences = enumerate(self.listings[document].sentences)
        numbers = {at for at, sentence in sentences if text in sentence.casefold()}
        return [item for item in items if item.sentence in numbers] if numbers else ()
