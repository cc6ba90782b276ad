"""Parses kept on disk between runs, so that nothing is parsed twice."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import msgspec
from sqlite_utils import Database

from asm_desktop.annotations.document import Document
from asm_desktop.common.locations import cache_folder
from asm_desktop.syntax.parse import Parse

# Rename the file whenever segmenting changes, to leave older parses behind.
_FILE = "parses-2.sqlite"


def parse_key(parser: str, document: Document) -> str:
    """A digest of all that a parse depends on."""
    spans = sorted({(entity.span, entity.fragments) for entity in document.given_entities})
    content = msgspec.msgpack.encode((parser, document.text, spans))
    return hashlib.blake2b(content, digest_size=16).hexdigest()


# A cache that is damaged, locked or on a full disk costs time, never a result.
_CACHE_TROUBLE = (OSError, sqlite3.Error, msgspec.DecodeError)


def load_parses(keys: list[str]) -> dict[str, Parse]:
    with suppress(*_CACHE_TROUBLE), _database() as database:
        rows = database["parses"].rows_where(f"key in ({','.join('?' * len(keys))})", keys)
        return {row["key"]: msgspec.msgpack.decode(row["parse"], type=Parse) for row in rows}
    return {}


def store_parses(parses: Mapping[str, Parse]) -> None:
    rows = [{"key": key, "parse": msgspec.msgpack.encode(each)} for key, each in parses.items()]
    with suppress(*_CACHE_TROUBLE), _database() as database:
        database.table("parses").insert_all(rows, pk="key", replace=True)


@contextmanager
def _database() -> Iterator[Database]:
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / _FILE, timeout=30)) as connection:
        yield Database(connection, execute_plugins=False)
