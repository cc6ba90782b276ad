"""Write out what was given, accepted and added."""

from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from asm_desktop.annotations.document import Document
from asm_desktop.common.counting import counted
from asm_desktop.common.progress import Report
from asm_desktop.formats.writing import write_documents
from asm_desktop.review.items import Status
from asm_desktop.review.ledger import opened_in
from asm_desktop.review.queue import Query, Queue
from asm_desktop.review.state.assembling import assembled
from asm_desktop.review.state.snapshot import Snapshot


class Exported(NamedTuple):
    summary: str
    notes: tuple[str, ...]  # what was left out, and what the format can't hold


class Exporter:
    """It takes what it needs from the queue when made, and can then write from any thread."""

    def __init__(self, snapshot: Snapshot, queue: Queue, include_undecided: bool) -> None:
        self._snapshot = snapshot
        self._include_undecided = include_undecided
        self._ids = list(queue.ids)
        self._undecided: dict[str, list[str]] = {}
        for item in queue.items(Query(statuses=frozenset({Status.UNDECIDED}))):
            self._undecided.setdefault(item.document, []).append(item.key)
        self._unready = sum(not (each.ready or each.complete) for each in queue.listings.values())
        self._events = self._conflicts = self._unconfirmed = 0

    def write(self, out: Path, format: str, overwrite: bool, report: Report) -> Exported:
        project, schema = self._snapshot.project, self._snapshot.settings.schema
        sources = [project.path, *map(PurePath, project.setting("sources", (), list[str]))]
        written = write_documents(
            self._documents(),
            out,
            format,
            overwrite=overwrite,
            sources=sources,
            schema=schema,
            report=report,
        )
        what = f"{counted(written.count, 'document')} with {counted(self._events, 'event')}"
        undecided = sum(map(len, self._undecided.values()))
        fate = "Included" if self._include_undecided else "Left out"
        summary = f"Wrote {what} to {out}. {fate} {counted(undecided, 'undecided suggestion')}."
        return Exported(summary, (*self._omissions(), *written.notes))

    def _omissions(self) -> Iterator[str]:
        if self._unready:
            yield f"Events have yet to be suggested for {counted(self._unready, 'document')}."
        if self._conflicts:
            yield f"Left out {counted(self._conflicts, 'event')} that curators disagree about."
        if self._unconfirmed:
            entities = counted(self._unconfirmed, "found entity", "found entities")
            yield f"Left out {entities} that nobody has confirmed."

    def _documents(self) -> Iterator[Document]:
        for id in self._ids:
            opened = opened_in(self._snapshot, id)
            work, undecided = opened.work, None
            if self._include_undecided:
                offered, keys = opened.events, self._undecided.get(id, ())
                undecided = [work.current(offered[key]) for key in keys if key in offered]
            document = assembled(work, undecided)
            self._events += len(document.events)
            self._conflicts += sum(j.status is Status.CONFLICT for j in work.events.values())
            given = sum(entity.given for entity in work.mentions.by_id.values())
            self._unconfirmed += max(0, given - len(document.given_entities))
            yield document
