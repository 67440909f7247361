"""Bytes -> text -> lines."""

import json
import os
import re
from pathlib import Path
from typing import TypeVar

from workbench.errors import WorkbenchError

T = TypeVar("T")
PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 2 * 1024**3


def as_path(source: object) -> Path | None:
    return Path(source).expanduser() if isinstance(source, str | os.PathLike) else None


def visible_files(path: Path) -> list[Path]:
    """A file itself, or the files of a folder tree in sorted path order, without hidden ones."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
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
    except ValueError:
        raise WorkbenchError(f"{str(path)[:100]!r} is not a file's name.") from None


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    """Unicode text with `\\n` line ends. Legacy code pages cannot be told apart safely, so are refused."""
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except LookupError:
        raise WorkbenchError(f"{path} declares the unknown encoding {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WorkbenchError(
            f"{path}, line {line}: the text is not in the UTF-8 or UTF-16 encoding (byte "
            f"0x{error.object[error.start]:02X}); it may be in a Windows encoding such as Windows-1252. "
            "Save it as UTF-8 (in Excel, “CSV UTF-8”)."
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise WorkbenchError(f"{path}, line {line}: a NUL character; this is not a text file.")
    if "\r" not in text:
        return text
    # In a file with \n line ends, a lone \r is part of a text.
    return re.sub(r"(?<!\r)\r+(\n|\Z)", "\n", text) if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also splits at U+2028, U+0085 and form feeds.
    return text.removesuffix("\n").split("\n") if text else []


def read_lines(path: Path) -> list[str]:
    return split_lines(decode(read_bytes(path), path))


def without_surplus_blanks(items: list[T], count: int) -> list[T]:
    """Drop blank lines that an editor left after the last expected one."""
    return items if any(items[count:]) else items[:count]
