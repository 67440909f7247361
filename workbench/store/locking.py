"""Taking turns at a store, among threads and among processes."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from workbench.errors import WorkbenchError

PATIENCE_SECONDS = 300
_POLL_SECONDS = 0.002


class Turns:
    """DuckDB lets one process have a file at a time, so each operation waits for its turn."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._changes = Path(f"{path}.changes")
        self._threads = threading.Lock()
        self._turnstile = FileLock(f"{path}.queue", timeout=PATIENCE_SECONDS, poll_interval=_POLL_SECONDS)
        self._file = FileLock(f"{path}.lock", timeout=PATIENCE_SECONDS, poll_interval=_POLL_SECONDS)

    def announce_change(self) -> None:
        """Called in a writer's turn, before it commits. File times are too coarse to tell every change."""
        self._changes.write_bytes(os.urandom(16))

    def state(self) -> object:
        """Differs after every write, and after the file is replaced by another."""
        try:
            status = self._path.stat()
            token = self._changes.read_bytes() if self._changes.exists() else None
        except OSError:
            return object()
        return token, status.st_ino, status.st_size, status.st_mtime_ns

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._threads:
            # Nothing can be written in a read-only folder, lock files included.
            if not os.access(self._path.parent, os.W_OK):
                yield
                return
            try:
                # The next in line holds the turnstile, so a busy process cannot take the file straight back.
                with self._turnstile:
                    self._file.acquire()
            except Timeout as error:
                raise WorkbenchError(
                    f"Another process has kept {self._path} busy for {PATIENCE_SECONDS} seconds."
                ) from error
            try:
                yield
            finally:
                self._file.release()
