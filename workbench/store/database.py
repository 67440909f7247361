"""Opening a store for one short operation at a time."""

import shutil
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import duckdb
from duckdb import DuckDBPyConnection

from workbench.errors import WorkbenchError
from workbench.store import schema
from workbench.store.locking import Turns

Result = TypeVar("Result")

# DuckDB would otherwise download an extension on meeting, say, a SQLite file.
OFFLINE: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}


def open_database(path: Path) -> "Database":
    """The process's one handle on a store, which is created or migrated if need be."""
    database = _handle(path.expanduser().resolve())
    database.prepare()
    return database


@cache
def _handle(path: Path) -> "Database":
    return Database(path)


class Database:
    """Attaches the file only for the length of an operation, so that other processes can use it too.

    Never compute inside `read` or `write`: everyone else is waiting.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._turns = Turns(path)
        self._instance = duckdb.connect(config=OFFLINE)
        self._thread = threading.local()
        self._cache: tuple[object, dict[Hashable, Any]] = (None, {})

    def cached(self, key: Hashable, query: Callable[[], Result]) -> Result:
        """The query's result, which is reused, unchanged by the caller, until any process writes."""
        if getattr(self._thread, "writing", False):
            return query()
        state, results = self._cache
        if key in results and state == self._turns.state():
            return results[key]
        with self.read():
            if (state := self._turns.state()) != self._cache[0]:
                self._cache = (state, {})
            result = self._cache[1][key] = query()
        return result

    @contextmanager
    def read(self) -> Iterator[DuckDBPyConnection]:
        """A consistent view. Inside another `read` or `write`, it shares that one's connection."""
        with self._operation("READ_ONLY") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[DuckDBPyConnection]:
        """One transaction. Inside another `write`, it is part of that one."""
        with self._operation("READ_WRITE") as connection:
            outer = getattr(self._thread, "writing", False)
            if not outer:
                self._turns.announce_change()
            self._thread.writing = True
            try:
                yield connection
            finally:
                self._thread.writing = outer

    @contextmanager
    def sandbox(self) -> Iterator[DuckDBPyConnection]:
        """For users' own SQL: it can change nothing, and reach no other file."""
        config = {**OFFLINE, "enable_external_access": False}
        with self._turn(), duckdb.connect(self.path, read_only=True, config=config) as connection:
            yield connection

    def backup(self, target: Path) -> None:
        with self._turn():
            self._copy_to(target)

    def prepare(self) -> None:
        if self.path.is_dir():
            raise WorkbenchError(f"{self.path} is a folder. A store is a file, such as study.duckdb.")
        if not self.path.parent.is_dir():
            raise WorkbenchError(f"Cannot create the store: there is no folder {self.path.parent}.")
        with self._turn():
            if not self.path.exists() or self.path.stat().st_size == 0:
                self._create()
            with self._attached(self.path, "READ_ONLY") as connection:
                found = self._checked_format(connection)
            if found < schema.current_format():
                self._copy_to(self.path.with_name(f"{self.path.name}.format-{found}.backup"))
                self._turns.announce_change()
                try:
                    with self._attached(self.path, "READ_WRITE") as connection:
                        schema.migrate(connection, found)
                except duckdb.Error as error:
                    raise WorkbenchError(
                        f"{self.path} could not be upgraded from format {found}, and was not changed: {error}"
                    ) from error

    def _checked_format(self, connection: DuckDBPyConnection) -> int:
        found = schema.stored_format(connection)
        if found is None:
            raise WorkbenchError(
                f"{self.path} is a DuckDB file, but not a workbench store. It was not changed."
            )
        if found > schema.current_format():
            raise WorkbenchError(
                f"{self.path} was written by a newer workbench (format {found}; this one reads up to "
                f"{schema.current_format()}). Upgrade the workbench. The file was not changed."
            )
        return found

    def _create(self) -> None:
        # Built aside and then renamed, so that a crash never leaves half a store.
        draft = self.path.with_name(f"{self.path.name}.new")
        for leftover in (draft, _log_of(draft), _log_of(self.path)):
            leftover.unlink(missing_ok=True)
        # DuckDB 1.x can open this storage version too.
        with self._attached(draft, "STORAGE_VERSION 'v1.4.0'") as connection:
            schema.create(connection)
        draft.replace(self.path)

    def _copy_to(self, target: Path) -> None:
        if _log_of(self.path).exists():
            # A crash left commits in the log; attaching for writing folds them into the file.
            with self._attached(self.path, "READ_WRITE"):
                pass
        draft = target.with_name(f"{target.name}.part")
        try:
            shutil.copyfile(self.path, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _operation(self, mode: str) -> Iterator[DuckDBPyConnection]:
        if outer := getattr(self._thread, "connection", None):
            yield outer
            return
        with self._turn():
            if not self.path.exists():
                raise WorkbenchError(f"The store {self.path} has been moved or deleted.")
            with self._attached(self.path, mode) as connection:
                self._thread.connection = connection
                try:
                    yield connection
                finally:
                    self._thread.connection = None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        try:
            with self._turns.turn():
                yield
        except (
            duckdb.OperationalError,
            duckdb.FatalException,
            duckdb.SerializationException,
            OSError,
        ) as error:
            raise WorkbenchError(_explain(self.path, error)) from error

    @contextmanager
    def _attached(self, path: Path, option: str) -> Iterator[DuckDBPyConnection]:
        quoted = str(path).replace("'", "''")
        try:
            self._instance.execute(f"ATTACH '{quoted}' AS store (TYPE duckdb, {option})")
            # Closing the cursor rolls back whatever was not committed.
            with self._instance.cursor() as connection:
                connection.execute("USE store; BEGIN")
                yield connection
                connection.commit()
        finally:
            # A failed checkpoint loses nothing: the commit is already in the log.
            with suppress(duckdb.Error):
                self._instance.execute("DETACH DATABASE IF EXISTS store")


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _explain(path: Path, error: Exception) -> str:
    cause = str(error).partition("\n")[0]
    full = f"The disk or quota that holds {path}, or its copy, is full. What was saved before is safe."
    explanations = {
        "not a valid DuckDB": f"{path} is not a workbench store. It was not changed.",
        "version number": f"{path} was written by a newer DuckDB. Upgrade DuckDB. The file was not changed.",
        "Conflicting lock": f"Another program has {path} open. Close it there; `wb.sql` can query a store in use.",
        "No space left": full,
        "quota exceeded": full,
        "File too large": full,
        "Permission denied": f"{path} or its folder is read-only. Copy the store to a folder you can write to.",
        "Read-only file": f"{path} is on a read-only disk. Copy the store to a folder you can write to.",
        "Could not read enough": f"{path} is truncated. Restore it from a backup. It was not changed.",
        "Corrupt database": f"{path} is damaged. Restore it from a backup. It was not changed.",
    }
    return next((text for sign, text in explanations.items() if sign in cause), f"Cannot use {path}: {cause}")
