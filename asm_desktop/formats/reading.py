"""Documents from any mix of files, folders and archives."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from asm_desktop.annotations.document import Collection, Document, with_coverage
from asm_desktop.common.counting import counted
from asm_desktop.common.progress import Report, silent
from asm_desktop.formats.problems import Complaints, OnProblem, Problem, Unreadable, Unrecognised
from asm_desktop.formats.recognising import (
    Reader,
    is_about_the_corpus,
    is_plain_document,
    reader_for,
)
from asm_desktop.formats.sources import STANDOFF_SUFFIXES, Bundle, Source, Walk, printable
from asm_desktop.formats.standoff.bundles import read_bundle

_NO_DOCUMENTS = "holding no documents"
_TWINS = "repeating a document that was read from another file"


class Tally:
    """Counts what was read, for those who can't hold it all."""

    def __init__(self) -> None:
        self.documents = self.entities = self.events = self.aside = self.failures = 0

    def add(self, document: Document) -> None:
        self.documents += 1
        self.entities += len(document.entities)
        self.events += len(document.events)
        self.aside += sum(each.kind != "field" for each in document.aside)

    def summary(self) -> str:
        found = f"{counted(self.entities, 'entity')} and {counted(self.events, 'event')}"
        sentences = [f"Read {counted(self.documents, 'document')} with {found}."]
        if self.aside:
            sentences.append(f"Kept {counted(self.aside, 'annotation')} aside, for export only.")
        if self.failures:
            sentences.append(f"Met {counted(self.failures, 'problem')}.")
        return " ".join(sentences)


class Reading(Struct):
    documents: list[Document]
    problems: list[Problem]

    @property
    def failed(self) -> bool:
        return any(problem.failed for problem in self.problems)

    def summary(self) -> str:
        tally = Tally()
        for document in self.documents:
            tally.add(document)
        tally.failures = sum(problem.failed for problem in self.problems)
        return tally.summary()


def read_documents(paths: Iterable[Path], report: Report = silent) -> Reading:
    problems: list[Problem] = []
    documents = list(iter_documents(paths, problems.append, report))
    return Reading(with_coverage(documents), problems)


def iter_documents(
    paths: Iterable[Path],
    on_problem: OnProblem,
    report: Report = silent,
    *,
    out: Path | None = None,
    gold: Mapping[str, Document] | None = None,
) -> Iterator[Document]:
    """Holds one document at a time, so corpus gold comes with `complete_types` still None.

    `out`, where the result will go, is passed over if it lies inside an input folder.
    With `gold`, standoff files are answers to those documents.
    """
    walk = Walk(on_problem, report, out)
    batch = _Batch(on_problem, gold)
    for bundle in walk.bundles(paths):
        for document in batch.read(bundle):
            report(walk.step)
            yield document
    report(walk.step._replace(done=walk.step.total))
    batch.report_skipped()


class _Batch:
    def __init__(self, on_problem: OnProblem, gold: Mapping[str, Document] | None) -> None:
        self._on_problem = on_problem
        self._gold = gold
        self._remarks: list[Problem] = []
        self._seen: set[bytes] = set()
        self._skipped: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def read(self, bundle: Bundle) -> Iterator[Document]:
        """Files that share a stem and a text are one document, unless a later one says more."""
        earlier: dict[bytes, int] = {}
        for source, documents in self._files(bundle):
            sizes = {}
            is_new = False
            for document in documents:
                whole = _digest(replace(document, corpus="", collection=Collection()))
                is_twin = whole in self._seen
                if len(bundle.sources) > 1 and document.text:
                    text = _digest("".join(document.text.split()))
                    sizes[text] = len(document.entities) + len(document.events)
                    is_twin |= sizes[text] <= earlier.get(text, -1)
                if is_twin:
                    self._skipped[_TWINS][str(source.name)] = None
                    continue
                self._seen.add(whole)
                is_new = True
                # With one of its events unread, an absent event proves nothing.
                is_whole = all(each.kind != "event" for each in document.aside)
                yield document if is_whole else replace(document, complete_types=())
            earlier = sizes | earlier
            # Remarks come as a file ends, and are of no interest if it was all a repeat.
            while self._remarks:
                remark = self._remarks.pop(0)
                if is_new or not sizes:
                    self._on_problem(remark)

    def _files(self, bundle: Bundle) -> Iterator[tuple[Source, Iterable[Document]]]:
        """Standoff comes first as it says the most, and a bare text last."""
        parts = {each.suffix: each for each in bundle.sources if each.suffix in STANDOFF_SUFFIXES}
        others = bundle.sources
        if parts.keys() - {".txt"}:
            yield list(parts.values())[-1], self._standoff(bundle, parts)
            others = [source for source in others if source.suffix not in parts]
        plain = []
        for source in others:
            try:
                reader = reader_for(source)
            except OSError as error:
                self._on_problem(Problem(str(source.name), 0, f"can't be read: {error.strerror}"))
                continue
            if source.named and not source.path.stat().st_size:
                self._skip(source, "is empty")
            elif reader:
                yield source, self._streamed(reader, source, bundle)
            elif is_plain_document(source):
                plain.append(source)
            else:
                self._skip(source)
        for source in plain:
            for document in self._standoff(bundle, {".txt": source}):
                if document.text.strip():
                    yield source, [document]
                else:
                    self._skip(source, "is empty")

    def _standoff(self, bundle: Bundle, parts: Mapping[str, Source]) -> list[Document]:
        document = read_bundle(bundle, parts, self._on_problem, self._gold)
        return [document] if document else []

    def _streamed(self, reader: Reader, source: Source, bundle: Bundle) -> Iterator[Document]:
        corpus = str(Path(bundle.folder.corpus, printable(source.name.name)))
        base = Document(bundle.stem, "", corpus=corpus)
        with closing(Complaints(str(source.name), self._tell)) as complaints:
            try:
                yield from reader(source.path, base, complaints)
            except Unrecognised:
                self._skip(source)
            except Unreadable as error:
                self._on_problem(Problem(complaints.file, error.line, str(error)))
            except UnicodeError:
                complaints.fail("is not valid UTF-8; save it as that")
            except OSError as error:
                complaints.fail(f"can't be read: {error.strerror}")

    def _tell(self, problem: Problem) -> None:
        (self._on_problem if problem.failed else self._remarks.append)(problem)

    def _skip(self, source: Source, cause: str = "") -> None:
        if is_about_the_corpus(source):
            return
        if source.named:
            cause = cause or "is not standoff, brat, BioC, PubTator, PubAnnotation or a .txt file"
            self._on_problem(Problem(str(source.name), 0, cause))
        else:
            self._skipped[_NO_DOCUMENTS][str(source.name)] = None

    def report_skipped(self) -> None:
        for reason, names in self._skipped.items():
            first, *others = names
            company = f" with {counted(len(others), 'other file')}" if others else ""
            self._on_problem(Problem(first, 0, f"skipped{company}, as {reason}", failed=False))


def _digest(value: object) -> bytes:
    return hashlib.blake2b(msgspec.msgpack.encode(value), digest_size=16).digest()
