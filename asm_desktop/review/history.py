"""Every decision, and taking any of them back. Undoing is itself a row of the log."""

from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.common.errors import UserError
from asm_desktop.project.changes import (
    Change,
    Correction,
    EntityEdit,
    Entry,
    Mark,
    Redo,
    Undo,
    Verdict,
)
from asm_desktop.project.log import subject
from asm_desktop.review.items import Item, wording
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Outcome
from asm_desktop.review.queue import Queue


class HistoryRow(NamedTuple):
    id: str
    time: str
    curator: str
    line: str
    document: str  # the first that it concerns; empty if it concerns the whole project
    key: str  # the first event that it concerns, if any
    live: bool


class History:
    def __init__(self, ledger: Ledger, queue: Queue) -> None:
        self._ledger, self._queue, self._log = ledger, queue, ledger.log

    @property
    def can_undo(self) -> bool:
        return bool(self._log.live)

    @property
    def can_redo(self) -> bool:
        return bool(self._log.undone)

    def undo(self) -> Outcome:
        """The outcome's item is the event to go back to."""
        if not self.can_undo:
            raise UserError("There is nothing to undo.")
        return self.take_back(next(reversed(self._log.live)))

    def redo(self) -> Outcome:
        if not self.can_redo:
            raise UserError("There is nothing to redo.")
        return self.restore(next(reversed(self._log.undone)))

    def take_back(self, id: str) -> Outcome:
        if id not in self._log.live:
            raise UserError("That decision has already been taken back.")
        entry, version = self._log.entries[id], self._ledger.settings.version
        line = f"Undone: {entry.line}"
        documents = set(map(subject, entry.changes))
        if entry.number <= version.log_size and not documents.isdisjoint(version.learned_from):
            line += " A later learning run learned from it, and stays in force."
        if self._is_overruled(entry):
            line += " A later step on the same annotation stays in force."
        outcome = self._ledger.record(line, [Undo(id)])
        return replace(outcome, item=self._item(entry, live=False))

    def restore(self, id: str) -> Outcome:
        if id in self._log.live:
            raise UserError("That decision is already in force.")
        entry = self._log.entries[id]
        outcome = self._ledger.record(f"Redone: {entry.line}", [Redo(id)])
        return replace(outcome, item=self._item(entry, live=True))

    def rows(self) -> list[HistoryRow]:
        """Oldest first."""
        return [
            HistoryRow(id, e.time, e.curator, e.line, *_place(e, live), live)
            for id, e in self._log.entries.items()
            for live in [id in self._log.live]
        ]

    def describe(self, id: str) -> str:
        """The first event that a row concerns, in words. It opens that document."""
        change = self._log.entries[id].changes[0]
        if not isinstance(change, Verdict | Correction | Mark):
            return ""
        opened = self._ledger.opened(change.document)
        if isinstance(change, Mark):
            event = opened.events.get(change.key)
        else:
            event = change.event if isinstance(change, Verdict) else change.after
        return wording(event, opened.work.text) if event else ""

    def _is_overruled(self, entry: Entry) -> bool:
        own = {target for change in entry.changes for target in _targets(change)}
        rows = (row for id in {id for id, _ in own} for row in self._log.rows.get(id, ()))
        return any(own & _targets(row.change) for row in rows if row.number > entry.number)

    def _item(self, entry: Entry, live: bool) -> Item | None:
        return self._queue.find(*_place(entry, live))


def _targets(change: Change) -> set[tuple[str, str]]:
    """The events or entities that it has the last word on."""
    match change:
        case Verdict():
            return {(change.document, change.key)}
        case Correction():
            return {(change.document, change.key), (change.document, change.after.key)}
        case EntityEdit():
            return {(change.document, change.id)}
    return set()


def _place(entry: Entry, live: bool) -> tuple[str, str]:
    match change := entry.changes[0]:
        case Correction() if live:
            return change.document, change.after.key
        case Verdict() | Correction() | Mark():
            return change.document, change.key
    return subject(change), ""
