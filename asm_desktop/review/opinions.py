"""Read what colleagues have decided, from their projects or their exports."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import event_trees
from asm_desktop.annotations.schema import spoken
from asm_desktop.annotations.trees import EventTree
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report, tracked
from asm_desktop.formats.reading import read_documents
from asm_desktop.project.changes import Opinion, SchemaEdit, Stance
from asm_desktop.project.database import explained
from asm_desktop.project.log import SETUP, Log, subject
from asm_desktop.project.store import Project, is_project
from asm_desktop.review.items import Status
from asm_desktop.review.jobs import Offload
from asm_desktop.review.state.judged import Judged
from asm_desktop.review.state.mentions import place_id
from asm_desktop.review.state.rewriting import rewritten
from asm_desktop.review.state.settings import replayed_settings
from asm_desktop.review.state.snapshot import Dossier, Snapshot
from asm_desktop.review.state.work import TWIN
from asm_desktop.review.type_names import edits_of, in_our_names


class Gathered(NamedTuple):
    opinions: list[Opinion]  # those that differ from what the project already has
    notes: tuple[str, ...]


class _Heard(NamedTuple):
    ids: tuple[str, ...]  # that its document may have been imported under
    text: str
    opinion: Opinion
    start: tuple[Stance, ...] | None = None  # the events that they imported, if we know
    relayed: bool = False  # it came by way of a third curator's project
    edits: tuple[SchemaEdit, ...] = ()  # of the schema in the project that it came from


def gather(
    snapshot: Snapshot,
    paths: Sequence[Path],
    name: str,
    own_name: str,
    report: Report,
    offload: Offload,
) -> Gathered:
    project, settings, notes = snapshot.project, snapshot.settings, []
    heard: list[_Heard] = []
    for path in filter(is_project, paths):
        if path.resolve() == project.path.resolve():
            raise UserError(f"{path}: is this very project")
        heard += offload(_from_project, path, name, report=report)
    if exports := [path for path in paths if not is_project(path)]:
        if not name or name == own_name:
            raise UserError(f"{exports[0]}: say whose work this is, under a name other than yours")
        reading = offload(read_documents, exports, report=report)
        notes += [str(problem) for problem in reading.problems if problem.failed]
        heard += [_from_export(each, name) for each in reading.documents if not each.predicted_by]
        if unreviewed := sum(bool(each.predicted_by) for each in reading.documents):
            notes.append(f"Passed over {counted(unreviewed, 'document')} with unreviewed events.")
    if heard and all(each.opinion.curator == own_name for each in heard):
        notes.append(f"Every decision there is under your own name, {own_name}.")
    latest: dict[tuple[str, str], Opinion] = {
        (document, row.change.curator): in_our_names(row.change, settings, ())
        for document, rows in snapshot.rows.items()
        for row in rows
        if isinstance(row.change, Opinion)
    }
    opinions, missing = {}, set()
    for ids, text, opinion, start, relayed, edits in tracked(heard, "Aligning", report):
        document = next(filter(None, (project.find_document(id, text) for id in ids)), None)
        if document is None:
            missing.add(ids[0])
        elif opinion.curator != own_name:
            same_start = bool(start) and start == _stances(project.source(document).document)
            opinion = structs.replace(
                in_our_names(opinion, settings, edits),
                document=document,
                revises=opinion.revises or same_start,
            )
            known = latest.get((document, opinion.curator))
            says_something = opinion.stances or opinion.complete_types
            # A relayed opinion may be older than the one that we have from its own curator.
            if (known is None and says_something) or (known not in (None, opinion) and not relayed):
                opinions[document, opinion.curator] = opinion
    if missing:
        notes.append(
            f"Passed over {counted(len(missing), 'document')} that this project lacks or holds "
            f"with another text, such as {min(missing)}. Import those documents first."
        )
    types = {each.event.type for opinion in opinions.values() for each in opinion.stances}
    if foreign := ", ".join(map(spoken, sorted(types - settings.schema.types.keys()))):
        notes.append(f"This project's schema lacks {foreign}, so those events are flagged.")
    return Gathered(list(opinions.values()), tuple(notes))


def _from_export(document: Document, name: str) -> _Heard:
    opinion = Opinion("", name, _stances(document), document.complete_types or ())
    return _Heard((document.id,), document.text, opinion)


def _stances(document: Document) -> tuple[Stance, ...]:
    return _ordered(Stance(_by_place(event), True) for event in event_trees(document).values())


def _from_project(path: Path, name: str, report: Report) -> list[_Heard]:
    with _copy_of(path) as project:
        log = Log(project)
        settings = replayed_settings(project.versions(), log.rows.get(SETUP, ()))
        snapshot = Snapshot(project, settings, log.rows, log.size)
        curators: dict[str, dict[str, None]] = {}
        for entry in log.entries.values():  # the undone too, whose opinions may now be empty
            for change in entry.changes:
                if (document := subject(change)) != SETUP:
                    curators.setdefault(document, {})[entry.curator] = None
        heard: list[_Heard] = []
        for document, names in tracked(curators.items(), "Reading decisions", report):
            if "" in names and not name:
                raise UserError(f"{path}: its decisions carry no name; say whose work it is")
            heard += _opinions(snapshot.dossier(document), names, name)
        return [each._replace(edits=edits_of(settings)) for each in heard]


def _opinions(dossier: Dossier, curators: Iterable[str], unnamed: str) -> Iterator[_Heard]:
    ids, text = (dossier.source.source_id, dossier.id), dossier.source.document.text
    relayed = {r.change.curator: r.change for r in dossier.rows if isinstance(r.change, Opinion)}
    yield from (_Heard(ids, text, opinion, relayed=True) for opinion in relayed.values())
    for curator in {each or unnamed: None for each in curators}:
        rows = (r for r in dossier.rows if (r.curator or unnamed) == curator)
        work = replace(
            dossier, rows=tuple(r for r in rows if not isinstance(r.change, Opinion))
        ).work()
        # What was only imported there is no verdict of theirs, unless they called it complete.
        stances = [
            _stance(judged)
            for key, judged in work.own.items()
            if (judged.number or work.completed_at)
            and judged.status is not Status.UNDECIDED
            and TWIN not in key
        ]
        stances += [_stance(judged, time) for time, judged in work.settlements.values()]
        complete = work.completed if work.completed_at else ()
        opinion = Opinion("", curator, _ordered(stances), complete)
        yield _Heard(ids, text, opinion, _stances(dossier.source.document))


def _stance(judged: Judged, settled: str = "") -> Stance:
    return Stance(_by_place(judged.event), judged.accepted, judged.fault, settled)


def _by_place(event: EventTree) -> EventTree:
    """Without the ids that only one project knows."""
    return rewritten(event, lambda e: structs.replace(e, id=place_id(e.type, e.span)))


def _ordered(stances: Iterable[Stance]) -> tuple[Stance, ...]:
    return tuple(sorted(stances, key=lambda each: (each.event.key, each.settled)))


@contextmanager
def _copy_of(path: Path) -> Iterator[Project]:
    """Their file is never written, and may be read-only or of an older format."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / path.name
        with explained(path):
            shutil.copyfile(path, copy)
            if (journal := Path(f"{path}-wal")).is_file():
                shutil.copyfile(journal, f"{copy}-wal")
        try:
            with closing(Project(copy)) as project:
                yield project
        except UserError as error:
            raise UserError(str(error).replace(str(copy), str(path))) from error
