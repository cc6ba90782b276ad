"""Opening the project's SQLite file: its format, its lock, its backups and its errors."""

import os
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from asm_desktop.common.errors import UserError
from asm_desktop.project.vetting import foreign_part, names_another_file

SUFFIX = ".asmproject"
APPLICATION_ID = int.from_bytes(b"ASMD")
# Some builds of SQLite would overwrite each outdated model and cache row with zeros.
_PRAGMAS = (
    "locking_mode = exclusive",
    "trusted_schema = off",
    "foreign_keys = on",
    "secure_delete = off",
)


def _first_format(database: Database) -> None:
    def create(name: str, key: str, /, **columns: type) -> None:
        links = [("document", "documents", "id")] if "document" in columns else []
        database.create_table(name, columns, pk=key, foreign_keys=links, not_null=set(columns))

    create(
        "documents",
        "number",
        number=int,
        id=str,
        source_id=str,
        text_digest=str,
        log_size=int,
        as_suggestions=int,
        plain=int,
        content=bytes,
    )
    database.table("documents").create_index(["id"], unique=True)
    database.table("documents").create_index(["source_id", "text_digest"], unique=True)
    create("log", "number", number=int, id=str, time=str, curator=str, line=str, changes=str)
    database.table("log").create_index(["id"], unique=True)
    for action in ("update", "delete"):
        database.execute(
            f"create trigger log_never_{action}s before {action} on log "
            "begin select raise(abort, 'the log is append-only'); end"
        )
    create("versions", "number", number=int, summary=str)
    create("attachments", "key", key=str, content=bytes)
    create("settings", "name", name=str, value=str)
    for cache in ("parses", "suggestions", "listings", "signatures"):
        create(cache, "document", document=str, stamp=str, content=bytes)


# The nth step makes format n. Once released, a step never changes.
MIGRATIONS: list[Callable[[Database], None]] = [_first_format]


def backup_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.backup")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """SQLite's and the system's failures as messages that say what to do."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: can't be used: {error.strerror}") from error
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise  # our own mistakes
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in _CAUSES:
            raise damaged(path, error) from error
        raise UserError(f"{path}: {_CAUSES[code]}") from error


_READ_ONLY = "the project or its folder is read-only; copy it to a folder that you can write to"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "the project is already open in another window or command",
    sqlite3.SQLITE_FULL: "the disk is full, so the last action was not kept; all before it is safe",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so the last action was not kept",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_PERM: _READ_ONLY,
}


def damaged(path: Path, cause: object) -> UserError:
    backup = backup_path(path)
    advice = f"; open a copy of its backup, {backup.name}" if backup.is_file() else ""
    return UserError(f"{path}: is damaged or is not a project ({cause}){advice}")


@contextmanager
def drafted(path: Path, name: str) -> Iterator[Path]:
    """A file that takes the name `path` only once it is whole."""
    draft = path.with_name(f".{name}.tmp")
    try:
        draft.unlink(missing_ok=True)
        yield draft
        with draft.open("rb+") as stream:
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def created(path: Path) -> Iterator[Database]:
    if path.exists():
        raise UserError(f"{path}: already exists; choose another name for the new project")
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with (
            drafted(path, uuid.uuid4().hex) as draft,
            closing(_connection(draft, "rwc")) as connection,
        ):
            database = Database(connection, execute_plugins=False)
            database.execute("pragma journal_mode = memory")
            database.execute(f"pragma application_id = {APPLICATION_ID}")
            _migrate(database, 0)
            yield database


def opened(path: Path) -> Database:
    """The database, locked against every other program until it is closed."""
    if not path.is_file():
        raise UserError(f"{path}: no such project")
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        raise UserError(f"{path}: {_READ_ONLY}")
    if names_another_file(journal := Path(f"{path.resolve()}-journal")):
        raise UserError(f"{journal}: is no project's journal; remove it to open the project")
    with explained(path):
        connection = _connection(path, "rw")
        try:
            return _checked(Database(connection, execute_plugins=False), path)
        except BaseException:
            connection.close()
            raise


def back_up(database: Database, target: Path) -> None:
    # Vacuuming reads every row, so a damaged project can't replace a sound backup.
    try:
        # The project's lock guards the draft's name too, so one that a crash left is cleared away.
        with drafted(target, target.name) as draft:
            database.execute("vacuum into ?", [str(draft)])
    except (OSError, sqlite3.DatabaseError) as error:
        raise UserError(f"{target}: this backup could not be written: {error}") from error


def _connection(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(address, 0, uri=True, isolation_level=None, check_same_thread=False)


def _checked(database: Database, path: Path) -> Database:
    for pragma in _PRAGMAS:
        database.execute(f"pragma {pragma}")
    version = database.execute("pragma user_version").fetchone()[0]
    if database.execute("pragma application_id").fetchone()[0] != APPLICATION_ID or version < 1:
        raise damaged(path, "it lacks a project's mark")
    if version > len(MIGRATIONS):
        raise UserError(
            f"{path}: this project has format version {version}, from a newer release; "
            f"this release reads up to version {len(MIGRATIONS)}"
        )
    with closing(sqlite3.connect(":memory:")) as connection:
        model = Database(connection, execute_plugins=False)
        for step in MIGRATIONS[:version]:
            step(model)
        if fault := foreign_part(database.conn, connection):
            raise damaged(path, fault)
    database.execute("pragma journal_mode = wal")
    database.execute("pragma fullfsync = on")  # on macOS, a plain sync stops at the drive's cache
    database.execute("begin exclusive")
    database.execute("commit")
    if version < len(MIGRATIONS):
        back_up(database, path.with_name(f"{path.name}.format-{version}.backup"))
        _migrate(database, version)
    return database


def _migrate(database: Database, version: int) -> None:
    with database.atomic():
        for step in MIGRATIONS[version:]:
            step(database)
        database.execute(f"pragma user_version = {len(MIGRATIONS)}")
