"""Copy documents into a project. Each text under each id comes in once."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.linking import event_trees
from asm_desktop.common.counting import counted
from asm_desktop.common.progress import Report, Step
from asm_desktop.extraction.census import census_of
from asm_desktop.formats.problems import Problem
from asm_desktop.project.changes import Proposal
from asm_desktop.project.store import Source, packed
from asm_desktop.review.sheets import Listing, Sheet, listing_of
from asm_desktop.review.state.snapshot import Snapshot
from asm_desktop.review.state.work import Work

_BATCH = 25  # documents in one transaction, which a decision may have to wait for


class Imported(NamedTuple):
    read: str
    stored: str
    problems: tuple[Problem, ...]
    added: tuple[str, ...]

    @property
    def summary(self) -> str:
        return f"{self.read} {self.stored}"


class Importer:
    """What it has stored so far stays in the project, even if it is cancelled."""

    def __init__(self, snapshot: Snapshot, as_suggestions: bool) -> None:
        self._snapshot, self._project = snapshot, snapshot.project
        self._as_suggestions = as_suggestions
        self.listings: dict[str, Listing] = {}
        self.proposals: list[Proposal] = []
        self.remarks: list[Problem] = []
        self._known = 0

    def summary(self) -> str:
        known = f" {counted(self._known, 'was', 'were')} already there." if self._known else ""
        return f"Added {counted(len(self.listings), 'document')} to the project.{known}"

    def store(self, documents: Sequence[Document], report: Report) -> None:
        annotated = census_of(documents).annotated_corpora
        taken = set(self._project.document_ids())
        batch: dict[tuple[str, str], Source] = {}
        for done, document in enumerate(documents):
            report(Step("Importing", done, len(documents)))
            identity = document.id, document.text
            if identity in batch or len(batch) == _BATCH:
                self._flush(list(batch.values()))
                batch.clear()
            id = self._project.find_document(*identity)
            if id is None or self._supersedes(document, id):
                id = id or self._free_id(document, taken)
                taken.add(id)
                plain = document.corpus not in annotated
                about = self._snapshot.log_size, self._are_suggestions(document), plain
                batch[identity] = Source(replace(document, id=id), document.id, *about)
        self._flush(list(batch.values()))

    def _are_suggestions(self, document: Document) -> bool:
        return self._as_suggestions or bool(document.predicted_by)

    def _free_id(self, document: Document, taken: set[str]) -> str:
        if document.id not in taken:
            return document.id
        id = next(each for n in count(2) if (each := f"{document.id}-{n}") not in taken)
        self._remark(document, f"the project has another text under this id, so this one is {id}")
        return id

    def _supersedes(self, document: Document, id: str) -> bool:
        """A fuller copy may take the place of a text that has no events and no decisions yet."""
        old = self._project.source(id).document
        old_marks, new_marks = _marks(old), _marks(document)
        untouched = not old.events and id not in self._snapshot.rows
        if untouched and old_marks < new_marks:
            return True
        self._known += 1
        if not new_marks <= old_marks:
            if self._are_suggestions(document) and document.events:
                self._propose(document, id)
            else:
                self._remark(
                    document,
                    "already in the project with other annotations, which were kept; to compare "
                    "them, import this as suggestions or as a colleague's work",
                )
        return False

    def _propose(self, document: Document, id: str) -> None:
        proposal = Proposal(id, tuple(event_trees(document).values()))
        if all(row.change != proposal for row in self._snapshot.rows.get(id, ())):
            self.proposals.append(proposal)

    def _remark(self, document: Document, cause: str) -> None:
        self.remarks.append(Problem(document.id, 0, cause, failed=False))

    def _flush(self, sources: Sequence[Source]) -> None:
        settings = self._snapshot.settings
        listings = {s.document.id: listing_of(Work(s), Sheet(), settings, "") for s in sources}
        self._project.put_sources(sources)
        self.listings |= listings
        self._project.put_cached({("listings", id): ("", packed(e)) for id, e in listings.items()})


def _marks(document: Document) -> set[object]:
    """Its entities and events, whatever their ids."""

    def content(id: str) -> object:
        tree = trees[id]
        return (
            tree.type,
            tree.trigger,
            tree.modifications,
            frozenset((f.role, f.span, f.entity.type if f.entity else "") for f in tree.fillers),
        )

    trees = event_trees(document)
    return {(each.type, each.span) for each in document.entities} | set(map(content, trees))
