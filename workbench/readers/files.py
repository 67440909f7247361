"""Bytes -> text -> lines."""

import io
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from workbench.errors import WorkbenchError
from workbench.readers.values import brief

T = TypeVar("T")
PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 2 * 1024**3
# No file is named so, though the folders . and .. are.
_SENTENCE_END = re.compile(r"[^./\\][.!?。]\Z")


def as_path(source: object) -> Path | None:
    """None for a source in memory."""
    if not isinstance(source, str | os.PathLike):
        return None
    try:
        path = Path(source).expanduser()
        with suppress(FileNotFoundError):
            path.stat()
    except (OSError, ValueError, RuntimeError) as error:
        raise WorkbenchError(
            f"Cannot read {brief(str(source))}: {getattr(error, 'strerror', error)}."
        ) from None
    return path


def as_paths(source: object) -> list[Path]:
    """A path or a list of paths; none for a source in memory, such as a list of sentences."""
    items = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(item, str | os.PathLike) for item in items):
        return []
    if items is source and any(isinstance(item, str) and _SENTENCE_END.search(item) for item in items):
        return []
    return list(filter(None, map(as_path, items)))


def visible_files(path: Path) -> list[Path]:
    """A file itself, or the files of a folder tree in sorted path order, without hidden ones."""
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("*") if "/." not in f"/{file.relative_to(path).as_posix()}")
    if files := sorted(filter(Path.is_file, visible), key=Path.as_posix):
        return files
    raise WorkbenchError(f"The folder {path} holds no files.")


def check_size(path: Path, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise WorkbenchError(f"{path} holds more than the limit of 2 GB a file.")


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from None


@dataclass(frozen=True)
class Lines:
    """A file's lines, decoded as they are needed: a long table as one string takes gigabytes.

    Legacy code pages cannot be told apart safely, so are refused unless they are named.
    """

    data: bytes
    path: Path
    encoding: str | None = None

    def __iter__(self) -> Iterator[str]:
        encoding, number = self.encoding or json.detect_encoding(self.data), 0
        # In a file with \n line ends, a lone \r is part of a text.
        end = "\n" if b"\n" in self.data else "\r"
        try:
            for number, line in enumerate(io.TextIOWrapper(io.BytesIO(self.data), encoding, newline=end), 1):
                if "\0" in line:
                    raise WorkbenchError(
                        f"{self.path}, line {number}: a NUL character; this is not a text file."
                    )
                yield line.rstrip("\r\n")
        except UnicodeDecodeError as error:
            number += error.object.count(end.encode(), 0, error.start) + 1
            raise WorkbenchError(
                f"{self.path}, line {number}: the text is not in the UTF-8 or UTF-16 encoding (byte "
                f"0x{error.object[error.start]:02X}); it may be in a Windows encoding such as Windows-1252. "
                "Save it as UTF-8 (in Excel, “CSV UTF-8”)."
            ) from None
        except LookupError:
            raise WorkbenchError(f"{self.path} declares the unknown encoding {encoding!r}.") from None

    def filled(self) -> Iterator[tuple[int, str]]:
        """Those that are not blank, with their numbers."""
        return ((number, line) for number, line in enumerate(self, 1) if line and not line.isspace())


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    """Unicode text in which each line ends with `\\n`."""
    return "".join(f"{line}\n" for line in Lines(data, path, encoding))


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also splits at U+2028, U+0085 and form feeds.
    return text.removesuffix("\n").split("\n") if text else []


def read_lines(path: Path) -> list[str]:
    return list(Lines(read_bytes(path), path))


def without_surplus_blanks(items: list[T], count: int) -> list[T]:
    """Drop blank lines that an editor left after the last expected one."""
    return items if any(items[count:]) else items[:count]
