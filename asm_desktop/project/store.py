"""What a project file holds. Any thread may call; each call is one short transaction."""

import hashlib
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from asm_desktop.annotations.document import Document
from asm_desktop.annotations.schema import Schema
from asm_desktop.common.errors import UserError
from asm_desktop.common.pickling import pickled_whole
from asm_desktop.patterns.files import encode_patterns
from asm_desktop.patterns.pattern_set import PatternSet
from asm_desktop.project import database
from asm_desktop.project.changes import Change, Entry
from asm_desktop.project.packing import Unpackable, deflated, unpacked
from asm_desktop.project.packing import packed as packed
from asm_desktop.project.vetting import nests_endlessly

T = TypeVar("T")
# What can be worked out again. Each row's stamp says what it was worked out from.
Cache = Literal["parses", "suggestions", "listings", "signatures"]

_open_files: set[Path] = set()


@pickled_whole
class Source(Struct, frozen=True):
    """A document as it was imported."""

    document: Document
    source_id: str  # its id in its file; the project's differs when another text had that id
    log_size: int = 0  # how many rows the log had then
    as_suggestions: bool = False
    plain: bool = False  # it came from a corpus without entities


class Version(Struct, frozen=True):
    """A pattern set that the project has used, described without loading it."""

    number: int
    name: str
    method: str
    parser: str
    patterns: int
    ranked: bool  # its patterns only propose, and a model ranks
    schema: Schema
    content: str  # the key of its attachment
    time: str
    log_size: int
    learned_from: tuple[str, ...] = ()  # the project's documents that went into it


def digest(*parts: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(parts), digest_size=12).hexdigest()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def packed_patterns(pattern_set: PatternSet) -> bytes:
    return deflated(encode_patterns(pattern_set))


def described(pattern_set: PatternSet, content: bytes, learned_from: Iterable[str] = ()) -> Version:
    """The version that this set will be. `Project.add_version` numbers it."""
    about = pattern_set.name, pattern_set.method, pattern_set.parser, len(pattern_set.active)
    ranked, schema = pattern_set.style.is_ranked, pattern_set.schema
    return Version(1, *about, ranked, schema, digest(content), now(), 0, tuple(learned_from))


def is_project(path: Path) -> bool:
    # On POSIX, closing any handle on a file drops this process's lock on it.
    if path.suffix == database.SUFFIX or path.resolve() in _open_files:
        return True
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(72)[68:] == database.APPLICATION_ID.to_bytes(4)
    return False


def create_project(path: Path, pattern_set: PatternSet) -> None:
    content = packed_patterns(pattern_set)
    version = described(pattern_set, content)
    with database.created(path) as fresh:
        fresh.table("attachments").insert({"key": version.content, "content": content})
        fresh.table("versions").insert({"number": 1, "summary": _json(version)})


class Project:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = database.opened(path)
        self._turn = threading.RLock()
        self._needs_backup = False
        _open_files.add(path.resolve())

    def close(self, *, back_up: bool = True) -> None:
        with self._turn:
            try:
                if back_up and self._needs_backup:
                    self._needs_backup = False
                    database.back_up(self._database, database.backup_path(self.path))
            finally:
                self._database.close()
                _open_files.discard(self.path.resolve())

    def entries(self) -> list[Entry]:
        rows = self._rows("select number, id, time, curator, line, changes from log order by 1")
        with self._decoding():
            decode = msgspec.json.Decoder(tuple[Change, ...]).decode
            return [Entry(*row[:5], decode(row[5])) for row in rows]  # type: ignore[call-arg]

    def append(self, entry: Entry) -> None:
        row = (entry.number, entry.id, entry.time, entry.curator, entry.line, _json(entry.changes))
        with self._writing(durable=True) as file:
            file.execute("insert into log values (?, ?, ?, ?, ?, ?)", row)

    def document_ids(self) -> list[str]:
        return [id for (id,) in self._rows("select id from documents order by number")]

    def find_document(self, source_id: str, text: str) -> str | None:
        query = "select id from documents where source_id = ? and text_digest = ?"
        return next((id for (id,) in self._rows(query, source_id, digest(text))), None)

    def source(self, id: str) -> Source:
        columns = "content, source_id, log_size, as_suggestions, plain"
        query = f"select {columns} from documents where id = ?"
        for content, source_id, log_size, *flags in self._rows(query, id):
            if nests_endlessly(document := self.unpacked(content, Document)):
                raise database.damaged(self.path, f"the events of {id} nest past the limit")
            return Source(document, source_id, log_size, *map(bool, flags))
        raise UserError(f"{self.path}: has no document {id}")

    def put_sources(self, sources: Iterable[Source]) -> None:
        """Add documents, or put them in place of those with their ids."""
        rows = [
            {
                "id": each.document.id,
                "source_id": each.source_id,
                "text_digest": digest(each.document.text),
                "log_size": each.log_size,
                "as_suggestions": each.as_suggestions,
                "plain": each.plain,
                "content": packed(each.document),
            }
            for each in sources
        ]
        with self._writing(durable=True) as file:
            file.conn.executemany(
                "insert into documents values "
                "(null, :id, :source_id, :text_digest, :log_size, :as_suggestions, :plain, "
                ":content) "
                "on conflict (id) do update set log_size = :log_size, "
                "as_suggestions = :as_suggestions, plain = :plain, content = :content",
                rows,
            )
            for cache in ("parses", "suggestions", "listings", "signatures"):
                file.conn.executemany(f"delete from {cache} where document = :id", rows)

    def versions(self) -> list[Version]:
        rows = self._rows("select summary from versions order by number")
        with self._decoding():
            return [msgspec.json.decode(summary, type=Version) for (summary,) in rows]

    def add_version(self, version: Version) -> None:
        with self._writing(durable=True) as file:
            file.table("versions").insert({"number": version.number, "summary": _json(version)})

    def attachment(self, key: str) -> bytes | None:
        rows = self._rows("select content from attachments where key = ?", key)
        return next((content for (content,) in rows), None)

    def attach(self, key: str, content: bytes) -> None:
        with self._writing() as file:
            file.execute("insert or replace into attachments values (?, ?)", (key, content))

    def detach(self, key: str) -> None:
        with self._writing() as file:
            file.execute("delete from attachments where key = ?", (key,))

    def setting(self, name: str, default: Any = None, kind: Any = Any) -> Any:
        with self._decoding():
            for (value,) in self._rows("select value from settings where name = ?", name):
                return msgspec.json.decode(value, type=kind)
        return default

    def set_setting(self, name: str, value: object) -> None:
        with self._writing() as file:
            file.execute("insert or replace into settings values (?, ?)", (name, _json(value)))

    def stamps(self, cache: Cache) -> dict[str, str]:
        return dict(self._rows(f"select document, stamp from {cache}"))

    def cached(self, cache: Cache, document: str, kind: type[T]) -> T | None:
        rows = self._rows(f"select content from {cache} where document = ?", document)
        return next((self.unpacked(content, kind) for (content,) in rows), None)

    def all_cached(self, cache: Cache, kind: type[T]) -> Iterator[tuple[str, T]]:
        last = ""
        query = f"select document, content from {cache} where document > ? order by 1 limit 200"
        while rows := self._rows(query, last):
            yield from ((document, self.unpacked(content, kind)) for document, content in rows)
            last = rows[-1][0]

    def put_cached(self, rows: Mapping[tuple[Cache, str], tuple[str, bytes]]) -> None:
        """Store each (cache, document)'s stamp and packed content."""
        with self._writing() as file:
            for (cache, document), row in rows.items():
                file.execute(f"insert or replace into {cache} values (?, ?, ?)", (document, *row))

    def unpacked(self, content: bytes, kind: type[T]) -> T:
        with self._decoding():
            return unpacked(content, kind)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._turn, database.explained(self.path):
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def _writing(self, *, durable: bool = False) -> Iterator[Database]:
        with self._turn, database.explained(self.path):
            self._database.execute(f"pragma synchronous = {'full' if durable else 'normal'}")
            with self._database.atomic():
                yield self._database
            self._needs_backup |= durable

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (msgspec.DecodeError, Unpackable, RecursionError, TypeError) as error:
            raise database.damaged(self.path, error) from error


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
