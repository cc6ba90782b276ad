"""The one way in which a decision is made: a row goes into the log, then everyone is told."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.errors import UserError
from asm_desktop.project.changes import Change, Entry
from asm_desktop.project.database import damaged
from asm_desktop.project.log import SETUP, Log
from asm_desktop.project.store import Project
from asm_desktop.review.items import Item
from asm_desktop.review.notices import Changed, Listener, Notice, Outcome
from asm_desktop.review.sheets import Sheet
from asm_desktop.review.state.sentences import Sentences
from asm_desktop.review.state.settings import Settings, replayed_settings
from asm_desktop.review.state.snapshot import Dossier, Snapshot
from asm_desktop.review.state.work import Work

_KEPT_OPEN = 24  # documents


@dataclass(frozen=True)
class Opened:
    dossier: Dossier
    work: Work
    sheet: Sheet

    @cached_property
    def sentences(self) -> Sentences | None:
        prepared = self.dossier.prepared
        if prepared is None or not prepared.parse.sentences:
            return None
        return Sentences(self.work, prepared.parse, self.dossier.settings)

    @cached_property
    def offered(self) -> dict[str, EventTree]:
        return {offer.item.key: offer.event for offer in self.sheet.offers}

    @property
    def events(self) -> dict[str, EventTree]:
        """By key, whatever their status."""
        return self.offered | {key: judged.event for key, judged in self.work.events.items()}

    def event(self, item: Item) -> EventTree:
        if item.key in self.work.events:
            return self.work.events[item.key].event
        if item.key not in self.offered:
            raise UserError(f"{item.document}: that event has changed or is no longer suggested")
        return self.work.current(self.offered[item.key])


def opened_in(snapshot: Snapshot, document: str) -> Opened:
    dossier, sheet = (
        snapshot.dossier(document),
        snapshot.project.cached("suggestions", document, Sheet),
    )
    return Opened(dossier, dossier.work(), sheet or Sheet())


class Ledger:
    def __init__(self, project: Project, curator: str) -> None:
        self.project = project
        self.curator = curator
        self.log = Log(project)
        self.versions = project.versions()
        try:
            self.settings = self._replayed_settings()
        except IndexError as error:
            raise damaged(project.path, "a pattern set is missing") from error
        self.listeners: list[Listener] = []
        # The session's own parts, which must be up to date before any listener asks them.
        self.followers: list[Callable[[Entry, set[str]], None]] = []
        self._opened: dict[str, Opened | None] = {}

    def record(self, line: str, changes: Iterable[Change]) -> Outcome:
        entry, subjects = self.log.append(self.curator, line, changes)
        if SETUP in subjects:
            self.settings = self._replayed_settings()
            self._opened = dict.fromkeys(self._opened)
        for follow in self.followers:
            follow(entry, subjects)
        self.notify(Changed(frozenset(subjects - {SETUP}), SETUP in subjects))
        return Outcome(entry.id, line)

    def notify(self, notice: Notice) -> None:
        for listener in list(self.listeners):
            listener(notice)

    def snapshot(self) -> Snapshot:
        return Snapshot(self.project, self.settings, dict(self.log.rows), self.log.size)

    @property
    def recent(self) -> list[str]:
        """The documents that were last looked at, the latest first."""
        return list(reversed(self._opened))

    def opened(self, document: str) -> Opened:
        rows = self.log.rows.get(document, ())
        opened = self._opened.pop(document, None)
        if opened is None:
            opened = opened_in(Snapshot(self.project, self.settings, {document: rows}, 0), document)
        elif (known := opened.dossier.rows) is not rows:
            opened = replace(opened, dossier=replace(opened.dossier, rows=rows))
            newest = self.settings.schema_rows[-1].number if self.settings.schema_rows else 0
            fresh = rows[len(known) :]
            if rows[: len(known)] == known and all(row.number > newest for row in fresh):
                for row in fresh:
                    opened.work.apply(row)
            else:
                opened = replace(opened, work=opened.dossier.work())
        self._opened[document] = opened
        if len(self._opened) > _KEPT_OPEN:
            del self._opened[next(iter(self._opened))]
        return opened

    def event(self, item: Item) -> EventTree:
        return self.opened(item.document).event(item)

    def forget(self, documents: Iterable[str]) -> None:
        """These were imported or parsed anew."""
        for document in documents:
            if document in self._opened:
                self._opened[document] = None

    def take_sheet(self, document: str, sheet: Sheet) -> None:
        if opened := self._opened.get(document):
            self._opened[document] = Opened(opened.dossier, opened.work, sheet)

    def _replayed_settings(self) -> Settings:
        return replayed_settings(self.versions, self.log.rows.get(SETUP, ()))
