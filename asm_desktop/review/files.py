"""Import and export, as jobs."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from asm_desktop.annotations.document import Document, with_coverage
from asm_desktop.common.counting import counted
from asm_desktop.common.errors import UserError
from asm_desktop.common.progress import Report
from asm_desktop.formats.reading import Reading, read_documents
from asm_desktop.project.store import is_project
from asm_desktop.review.background import Background
from asm_desktop.review.exporting import Exported, Exporter
from asm_desktop.review.importing import Imported, Importer
from asm_desktop.review.jobs import Job, Offload
from asm_desktop.review.ledger import Ledger
from asm_desktop.review.notices import Changed
from asm_desktop.review.queue import Queue


class Files:
    """Run one of these jobs at a time."""

    def __init__(self, ledger: Ledger, queue: Queue, background: Background) -> None:
        self._ledger, self._queue, self._background = ledger, queue, background

    def import_job(self, paths: Iterable[Path], as_suggestions: bool = False) -> Job[Imported]:
        """With `as_suggestions`, the files' events wait for review instead of counting as gold."""
        files = [path.absolute() for path in paths]

        def read(report: Report, offload: Offload) -> Reading:
            for path in filter(is_project, files):
                raise UserError(
                    f"{path}: is a project; open it, or import it as a colleague's work"
                )
            return offload(read_documents, files, report=report)

        return self._importing(read, as_suggestions, files)

    def import_documents_job(
        self,
        documents: Sequence[Document],
        as_suggestions: bool = False,
        files: Sequence[Path] = (),
    ) -> Job[Imported]:
        return self._importing(
            lambda *_: Reading(with_coverage(documents), []), as_suggestions, files
        )

    def export_job(
        self,
        out: Path,
        format: str = "standoff",
        include_undecided: bool = False,
        overwrite: bool = False,
    ) -> Job[Exported]:
        """Undecided suggestions are those above the cut."""
        if is_project(out):
            raise UserError(f"{out}: is a project, which an export never replaces")
        exporter = Exporter(self._ledger.snapshot(), self._queue, include_undecided)
        return Job(
            "files",
            "Exporting",
            lambda report, _: exporter.write(out, format, overwrite, report),
            lambda exported: exported,
        )

    def _importing(
        self,
        read: Callable[[Report, Offload], Reading],
        as_suggestions: bool,
        files: Sequence[Path],
    ) -> Job[Imported]:
        importer, project = Importer(self._ledger.snapshot(), as_suggestions), self._ledger.project

        def work(report: Report, offload: Offload) -> Reading:
            reading = read(report, offload)
            # An export must know its sources, so as never to write over them.
            earlier = project.setting("sources", (), list[str])
            sources = (*earlier, *(str(path.resolve()) for path in files))
            project.set_setting("sources", sorted(set(sources)))
            importer.store(reading.documents, report)
            return reading

        def take_stored() -> None:
            self._ledger.forget(importer.listings)
            for document, listing in importer.listings.items():
                self._queue.shelf.take_listing(document, listing, self._queue.cut)
            self._background.take_documents(importer.listings)
            self._ledger.notify(Changed(frozenset(importer.listings), setup=True))

        def finish(reading: Reading) -> Imported:
            take_stored()
            summary = importer.summary()
            if importer.proposals:
                line = f"Imported suggestions for {counted(len(importer.proposals), 'document')}."
                summary += f" {self._ledger.record(line, importer.proposals).line}"
            problems = (*reading.problems, *importer.remarks)
            return Imported(reading.summary(), summary, problems, tuple(importer.listings))

        return Job("files", "Importing", work, finish, take_stored)
