"""A versioned SQLite file: its transactions, and what the user is told when it fails."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.parse import quote

from digitpad.errors import InputError, system_cause

_REVISION = ("CREATE TABLE revision (token TEXT NOT NULL)", "INSERT INTO revision VALUES ('')")
_WAIT_SECONDS = 30
_DAMAGED = "the file is damaged. It was left as it is; move it away to start afresh"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is read-only or closed to you",
    sqlite3.SQLITE_BUSY: "another program has locked the file",
}
# Closing any descriptor of a file drops the whole process's locks on it, SQLite's included,
# so no thread may connect while another is creating the file.
_CONNECTING = threading.Lock()


class Migration(NamedTuple):
    """From one version to the next."""

    statements: tuple[str, ...]
    views: tuple[str, ...]
    """Temporary views that show the older file as the newest, since reading never changes it."""


class Schema(NamedTuple):
    contents: str
    """What messages call the file's rows, such as "samples"."""
    application_id: int
    tables: tuple[str, ...]
    """The statements that make version 1."""
    migrations: tuple[Migration, ...] = ()

    @property
    def version(self) -> int:
        return 1 + len(self.migrations)


class StoreError(InputError):
    """The user's work cannot be read or saved. The message says why, and where the file is."""


class Unusable(Exception):
    """Raised inside a transaction, when what was read makes no sense."""

    def __init__(self, cause: str = _DAMAGED) -> None:
        super().__init__(cause)


class Database:
    """Every transaction has a connection of its own, so threads and processes are alike."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self.path = path
        self._schema = schema
        self._verified: tuple[int, int] | None = None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection | None]:
        """Gives None while nothing has ever been saved."""
        with self._explained("read"):
            if self._stamp() is None:
                yield None
                return
            with closing(self._connect(create=False)) as connection:
                connection.execute("BEGIN")
                version = self._version(connection)
                if 0 < version < self._schema.version:
                    for statement in self._schema.migrations[version - 1].views:
                        connection.execute(statement)
                yield connection if version else None

    @contextmanager
    def writing(self, wiping: bool = False) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are on the disk when it ends, or none are.

        `wiping` is for deleting everything. The rollback journal, a copy of what is deleted, then
        stays in memory, and the file shrinks. A crash in mid-write could damage the file.
        """
        with self._explained("save"), closing(self._connect(create=True)) as connection:
            # Deleted handwriting is wiped, not just unlinked, for the sake of shared computers.
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA synchronous = EXTRA")
            if wiping:
                connection.execute("PRAGMA journal_mode = MEMORY")
            connection.execute("BEGIN IMMEDIATE")
            version = self._version(connection)
            if not version:
                for statement in (*self._schema.tables, *_REVISION):
                    connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {self._schema.application_id}")
            elif self._verified != self._stamp() and not _is_sound(connection):
                # Writing to a damaged file could destroy what can still be rescued from it.
                raise Unusable
            if version < self._schema.version:
                self._migrate(connection, max(version, 1))
            yield connection
            connection.execute("UPDATE revision SET token = hex(randomblob(8))")
            connection.execute("COMMIT")
            if wiping:
                connection.execute("VACUUM")
            self._verified = self._stamp()

    def _migrate(self, connection: sqlite3.Connection, version: int) -> None:
        for migration in self._schema.migrations[version - 1 :]:
            for statement in migration.statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {self._schema.version}")

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_size, status.st_mtime_ns

    def _connect(self, create: bool) -> sqlite3.Connection:
        with _CONNECTING:
            if create:
                if not self.path.parent.exists():
                    self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
            address = f"{file_uri(self.path.absolute())}?mode=rw"
            return sqlite3.connect(address, timeout=_WAIT_SECONDS, isolation_level=None, uri=True)

    def _version(self, connection: sqlite3.Connection) -> int:
        """0 for a file that has no tables yet."""
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        if not self.path.stat().st_size:
            return 0
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application != self._schema.application_id or version < 1:
            raise Unusable("the file is damaged or is not digitpad's. It was left as it is")
        if version > self._schema.version:
            raise Unusable(
                f"the file is from a newer version of digitpad (format {version}). "
                "It was left as it is; upgrade digitpad to use it"
            )
        return int(version)

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError, Unusable) as error:
            message = (
                f"cannot {action} your {self._schema.contents} in {self.path}: {_cause(error)}"
            )
            raise StoreError(message) from error


def file_uri(path: PurePath) -> str:
    """`Path.as_uri` makes a network share's server the URI's authority, which SQLite refuses."""
    name = path.as_posix()
    return "file://" + quote(os.fsencode(name if name.startswith("/") else f"/{name}"), "/:")


def _is_sound(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]


def _cause(error: Exception) -> str:
    if isinstance(error, Unusable):
        return str(error)
    if isinstance(error, PermissionError):
        return _CAUSES[sqlite3.SQLITE_CANTOPEN]
    if isinstance(error, OSError):
        return system_cause(error)
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
