"""The project at one moment, for work on another thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from asm_desktop.common.pickling import pickled_whole
from asm_desktop.project.log import Row
from asm_desktop.project.store import Project, Source, digest
from asm_desktop.review.state.mentions import Found
from asm_desktop.review.state.settings import Settings
from asm_desktop.review.state.work import Work, replayed_work
from asm_desktop.syntax.parse import ROOT, Parse

_MOST_TOKENS = 1_000  # that the matcher can tell apart; the parser stops far short of it


@pickled_whole
class Prepared(Struct, frozen=True):
    """What a document needs before it can be matched."""

    stamp: str
    found: tuple[Found, ...]
    parse: Parse

    def __post_init__(self) -> None:
        for tokens in self.parse.sentences:
            size = len(tokens)
            if not (0 < size <= _MOST_TOKENS and all(ROOT <= each.head < size for each in tokens)):
                raise ValueError("a sentence has an impossible parse")


@dataclass(frozen=True)
class Dossier:
    """All that the project holds about one document. It can be sent to another process."""

    source: Source
    prepared: Prepared | None
    rows: tuple[Row, ...]
    settings: Settings

    @property
    def id(self) -> str:
        return self.source.document.id

    def work(self) -> Work:
        found = self.prepared.found if self.prepared else ()
        return replayed_work(self.source, found, self.rows, self.settings)


@dataclass(frozen=True)
class Snapshot:
    project: Project
    settings: Settings
    rows: Mapping[str, tuple[Row, ...]]
    log_size: int

    def dossier(self, document: str) -> Dossier:
        prepared = self.project.cached("parses", document, Prepared)
        rows = self.rows.get(document, ())
        return Dossier(self.project.source(document), prepared, rows, self.settings)


def rows_key(rows: Sequence[Row]) -> str:
    return digest([row.number for row in rows]) if rows else ""
