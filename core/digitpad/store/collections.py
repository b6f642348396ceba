"""Named collections of taught samples, each a classifier of its own, all in one file."""

import shutil
import sqlite3
from pathlib import Path
from typing import NamedTuple

from digitpad.errors import InputError
from digitpad.store.database import Database, Unusable
from digitpad.store.names import checked_text

DEFAULT = "default"
"""Always means the first collection, even after it has been renamed."""

_DEFAULT_ID = 1


class UnknownCollection(InputError):
    """No collection has that name, or it has been deleted."""


class CollectionInfo(NamedTuple):
    name: str = DEFAULT
    builtin: bool = True
    """Whether the built-in exemplars vote beside its samples."""
    samples: int = 0


class Collection:
    """One collection. Once found it is followed by id, so a rename elsewhere does not lose it.

    Names ignore letter case. Teaching under a new name starts a collection from nothing.
    """

    def __init__(self, database: Database, name: str | None, vectors_folder: Path) -> None:
        self.is_named = name is not None
        self._database, self._vectors_folder = database, vectors_folder
        self._name = DEFAULT if name is None else checked_text(name, "collection's name")
        self._id = _DEFAULT_ID if self._name.casefold() == DEFAULT else None

    def all(self) -> list[CollectionInfo]:
        """Every collection in the file, oldest first."""
        with self._database.reading() as connection:
            return list(_infos(connection).values())

    def info(self) -> CollectionInfo:
        with self._database.reading() as connection:
            return _infos(connection)[self.id(connection)]

    def id(self, connection: sqlite3.Connection | None, create: bool = False) -> int:
        """Its row's id, for a query in the same transaction."""
        names = _names(connection)
        if self._id is None:
            self._id = _find(names, self._name)
        if self._id is None and create and connection:
            return _insert(connection, self._name, builtin=False)
        if self._id not in names:
            known = ", ".join(names.values())
            raise UnknownCollection(f"no collection is named {self._name!r}; there are: {known}")
        return self._id

    def create(self, builtin: bool = False) -> None:
        with self._database.writing() as connection:
            _check_free(connection, self._name)
            _insert(connection, self._name, builtin)

    def rename(self, name: str) -> None:
        name = checked_text(name, "collection's name")
        with self._database.writing() as connection:
            id = self.id(connection)
            _check_free(connection, name, besides=id)
            connection.execute("UPDATE collections SET name = ? WHERE id = ?", (name, id))
        self._name = name

    def set_builtin(self, builtin: bool) -> None:
        with self._database.writing() as connection:
            values = (builtin, self.id(connection))
            connection.execute("UPDATE collections SET builtin = ? WHERE id = ?", values)

    def delete(self) -> None:
        """Wipe it with its samples. The default collection is only emptied."""
        with self._database.writing() as connection:
            id = self.id(connection)
            connection.execute("DELETE FROM samples WHERE collection = ?", (id,))
            if id != _DEFAULT_ID:
                connection.execute("DELETE FROM collections WHERE id = ?", (id,))
        shutil.rmtree(self._vectors_folder, ignore_errors=True)


def _names(connection: sqlite3.Connection | None) -> dict[int, str]:
    if connection is None:
        return {_DEFAULT_ID: DEFAULT}
    names = dict(connection.execute("SELECT id, name FROM collections ORDER BY id"))
    if _DEFAULT_ID not in names or not all(isinstance(name, str) for name in names.values()):
        raise Unusable
    return names


def _infos(connection: sqlite3.Connection | None) -> dict[int, CollectionInfo]:
    if connection is None:
        return {_DEFAULT_ID: CollectionInfo()}
    builtin = dict(connection.execute("SELECT id, builtin FROM collections"))
    counts = dict(connection.execute("SELECT collection, count(*) FROM samples GROUP BY 1"))
    return {
        id: CollectionInfo(name, bool(builtin[id]), counts.get(id, 0))
        for id, name in _names(connection).items()
    }


def _find(names: dict[int, str], name: str) -> int | None:
    ids = {each.casefold(): id for id, each in names.items()} | {DEFAULT: _DEFAULT_ID}
    return ids.get(name.casefold())


def _check_free(connection: sqlite3.Connection, name: str, besides: int | None = None) -> None:
    if _find(_names(connection), name) not in (None, besides):
        raise InputError(f"there is a collection named {name!r} already")


def _insert(connection: sqlite3.Connection, name: str, builtin: bool) -> int:
    query = "INSERT INTO collections (name, builtin) VALUES (?, ?)"
    return connection.execute(query, (name, builtin)).lastrowid or 0
