"""Where the curator is: the document, the queue as it is filtered, and the current event."""

from collections.abc import Set
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from asm_desktop.review.items import Item, Status, are_rivals
from asm_desktop.review.queue import Query
from asm_desktop.review.session import Session

OPEN = (Status.UNDECIDED, Status.CONFLICT)


class Place(QObject):
    listed = Signal()  # `items` is new
    moved = Signal()  # the document or the event is another, or has changed

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._queue = session.queue
        self.filters = Query()
        self.everywhere = False  # the queue spans the project, not only this document
        self.document = ""
        self.item: Item | None = None
        self.items: list[Item] = []
        self.row: int | None = None  # of `item` in `items`

    def restore(self) -> None:
        saved: dict[str, Any] = self._session.recall("place", {})
        self.filters = msgspec.convert(saved.get("filters", {}), Query)
        self.everywhere = saved.get("everywhere", False)
        if any(row.id == saved.get("document") for row in self._queue.documents()):
            self.document = saved["document"]
            self.item = self._queue.find(self.document, saved["key"])
        self.refresh({self.document})

    def remember(self) -> None:
        place = {"document": self.document, "key": self.item.key if self.item else ""}
        view = {"filters": msgspec.to_builtins(self.filters), "everywhere": self.everywhere}
        self._session.remember("place", place | view)

    def filter(self, filters: Query, everywhere: bool) -> None:
        reordered = filters.order != self.filters.order
        self.filters, self.everywhere = filters, everywhere
        self._list(keep_current=False)
        self._take(self.item if self.row is not None and not reordered else _first(self.items))

    @property
    def is_filtered(self) -> bool:
        return self.filters != Query(order=self.filters.order)

    def clear_filters(self) -> None:
        self.filter(Query(order=self.filters.order), self.everywhere)

    def refresh(self, documents: Set[str], advance: bool = False) -> None:
        """Catch up with changes in these documents. Only `advance` leaves the current event."""
        if not self.document:
            self.document = next((row.id for row in self._queue.documents()), "")
        elif not (self.everywhere or advance or self.document in documents):
            return
        before, row = self.item, self.row
        following = self.items[row + 1 :] + self.items[:row] if row is not None else []
        self.item = before and self._queue.find(*before.id)
        self._list(keep_current=not advance)
        if advance:
            self._advance(following)
        elif self.item is None:
            own = [item for item in self.items if item.document == self.document]
            self._take(_first(own, before.offset if before else 0))
        elif self.document in documents:
            self.moved.emit()

    def go(self, item: Item) -> None:
        self.item, self.document = item, item.document
        if not any(each.id == item.id for each in self.items):
            self._list()
        self._take(item)

    def step(self, rows: int) -> None:
        at = 0 if self.row is None else self.row + rows
        if 0 <= at < len(self.items):
            self._take(self.items[at])
        elif not self.everywhere and self._open_nearest(rows, only_open=False) and self.items:
            self._take(self.items[0 if rows > 0 else -1])

    def open_document(self, document: str) -> None:
        self.document, self.item = document, None
        self._list()
        own = [item for item in self.items if item.document == document]
        self._take(_first(own))

    def step_document(self, rows: int) -> None:
        ids = [row.id for row in self._queue.documents()]
        if ids and 0 <= (at := ids.index(self.document) + rows) < len(ids):
            self.open_document(ids[at])

    def _list(self, keep_current: bool = True) -> None:
        scope = "" if self.everywhere else self.document
        self.items = (
            self._queue.items(replace(self.filters, document=scope)) if self.document else []
        )
        row = self._row_of(self.item)
        if self.item and row is None and keep_current:
            # It no longer passes the filters, but stays until the curator leaves it.
            earlier = (each for each in self.items if each.offset <= self.item.offset)
            row = min(self.row or 0, len(self.items)) if self.everywhere else len(list(earlier))
            self.items = [*self.items[:row], self.item, *self.items[row:]]
        self.row = row
        self.listed.emit()

    def _row_of(self, item: Item | None) -> int | None:
        if item is None:
            return None
        id, document = item.id, item.document
        rows = (at for at, each in enumerate(self.items) if each.document == document)
        return next((at for at in rows if self.items[at].id == id), None)

    def _take(self, item: Item | None) -> None:
        if self.row is None or self.items[self.row] is not item:
            self.row = self._row_of(item)
        self.item = item
        if item:
            self.document = item.document
        self.moved.emit()

    def _advance(self, following: list[Item]) -> None:
        """On to the next open event; those that were skipped come last of all."""
        current = self.item.id if self.item else None
        waiting = [item for item in self.items if item.status in OPEN and item.id != current]
        fresh = [item for item in waiting if not item.skipped]
        if self.filters.order == "reading" and self.row is not None:
            following = self.items[self.row + 1 :]
        if self.item and self.item.status is Status.ACCEPTED:
            # The background is about to dismiss most of these. The rest come up again later.
            fresh = [item for item in fresh if not are_rivals(item, self.item)] or fresh
        ids = {item.id: item for item in fresh}
        ahead = next((ids[each.id] for each in following if each.id in ids), None)
        if ahead or fresh:
            self._take(ahead or fresh[0])
        elif self.everywhere or not self._open_nearest(1, only_open=True):
            if not waiting:
                self._list()
            self._take(waiting[0] if waiting else self.item)

    def _open_nearest(self, direction: int, only_open: bool) -> bool:
        """Open the nearest other document that the filters leave something in."""
        rows = self._queue.documents()[::direction]
        at = next(at for at, row in enumerate(rows) if row.id == self.document)
        for row in rows[at + 1 :] + (rows[:at] if only_open else []):
            if only_open and row.decided == row.total:
                continue
            items = self._queue.items(replace(self.filters, document=row.id))
            if any(item.status in OPEN or not only_open for item in items):
                self.open_document(row.id)
                return True
        return False


def _first(items: list[Item], offset: int = 0) -> Item | None:
    """The first still to decide, from this offset on if there is one; else the first of all."""
    waiting = (
        item
        for start in dict.fromkeys((offset, 0))
        for skipped in (False, True)
        for item in items
        if item.status in OPEN and item.skipped is skipped and item.offset >= start
    )
    return next(chain(waiting, items), None)
