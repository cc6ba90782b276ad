"""Every document's listing, kept up with the log, the background's drafts and the doubts."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import chain
from operator import attrgetter

from msgspec.structs import replace

from asm_desktop.common.progress import Report, Step
from asm_desktop.project.changes import Correction, Entry, Redo, Undo, Verdict
from asm_desktop.project.log import SETUP
from asm_desktop.review.feedback.doubts import Doubt, weighed
from asm_desktop.review.items import Item, Status
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.sheets import Listing, listing_of
from asm_desktop.review.state.judged import status_of
from asm_desktop.review.state.snapshot import rows_key
from asm_desktop.review.thinning import stored_listings, thinned

Items = tuple[Item, ...]
MOST_AT_ONCE = 20  # documents that may be opened while a person waits
_PATTERNS = attrgetter("patterns")


class Shelf:
    def __init__(self, ledger: Ledger, cut: float) -> None:
        self._ledger = ledger
        stored = dict(stored_listings(ledger.project, cut))
        # They may be thin or behind, so take items from `of`.
        self.listings = {id: stored.get(id) or Listing() for id in ledger.project.document_ids()}
        self.doubts: Mapping[int, Doubt] = {}
        self.changed = set(self.listings)  # since the queue last looked at each
        self._items = {id: listing.items for id, listing in self.listings.items()}
        self._citing: defaultdict[int, set[str]] = defaultdict(set)  # or that once did
        for id in stored:
            self._note_patterns(id)
        rows = ledger.log.rows
        # Documents whose listings are behind the log. They catch up when somebody asks.
        self.behind = {
            id
            for id, listing in self.listings.items()
            if id not in stored or listing.rows != rows_key(rows.get(id, ()))
        }
        # Events whose verdicts were just undone, and which their own doubts must not hide.
        self._spared: dict[str, set[str]] = {}
        ledger.followers.append(self._follow)

    def of(self, document: str, down_to: float = 0.0) -> Items:
        """Its items as they are now, with every suggestion from this confidence up."""
        if self.listings[document].floor > down_to and document not in self.behind:
            stored = self._ledger.project.cached("listings", document, Listing) or Listing()
            self._take(document, thinned(stored, down_to, {}) if down_to else stored)
        if document in self.behind:
            opened, settings = self._ledger.opened(document), self._ledger.settings
            rows = rows_key(opened.dossier.rows)
            self._place(document, listing_of(opened.work, opened.sheet, settings, rows))
        return self._items[document]

    def reading_job(self, down_to: float, then: Callable[[], None]) -> Job[None]:
        """Read beforehand what `of` would have to."""
        thin = {id: each for id, each in self.listings.items() if each.floor > down_to}

        def work(report: Report, _: Offload) -> dict[str, Listing]:
            stored: dict[str, Listing] = {}
            for id, listing in stored_listings(self._ledger.project, down_to) if thin else ():
                report(Step("Reading suggestions", len(stored), len(self.listings)))
                stored[id] = listing
            return stored

        def finish(stored: dict[str, Listing]) -> None:
            for id in thin.keys() & stored.keys() - self.behind:
                if self.listings[id] is thin[id]:
                    self._take(id, stored[id])
            then()

        return Job("files", "Reading suggestions", work, finish)

    def catch_up(self, document: str) -> tuple[Items, Items]:
        """The document's items as they were last seen, and as they are."""
        return self._items[document], self.of(document)

    def take_listing(self, document: str, listing: Listing, cut: float) -> tuple[Items, Items]:
        """The document's items before and after."""
        before = self._items.get(document, ())
        self._take(document, listing)
        after = self.of(document)
        if self.listings[document] is listing and document not in self._ledger.recent:
            self._place(document, thinned(listing, cut, {}))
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
            for id in waiting & statuses.keys() - self.behind:
                own = statuses[id]
                if own.keys() - {item.key for item in self.listings[id].items}:
                    self.of(id)
                listing = self.listings[id]
                items = (
                    replace(i, status=own[i.key]) if i.key in own else i for i in listing.items
                )
                self._place(id, replace(listing, items=tuple(items)))
        self.behind |= documents
        if SETUP in subjects:  # the others follow as the background gets to them
            self.behind.update(self._ledger.recent)

    def _take(self, document: str, stored: Listing) -> None:
        self._place(document, stored)
        if stored.rows != rows_key(self._ledger.log.rows.get(document, ())):
            self.behind.add(document)

    def _place(self, document: str, listing: Listing) -> None:
        self.listings[document] = listing
        self.behind.discard(document)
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
        self.changed.add(document)
