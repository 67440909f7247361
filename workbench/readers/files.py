"""Bytes -> text -> lines."""

import json
import os
import re
from pathlib import Path

from workbench.errors import WorkbenchError

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 2 * 1024**3


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise WorkbenchError(f"{path} is larger than the limit of 2 GB a file.")
        return path.read_bytes()
    except OSError as error:
        raise WorkbenchError(f"Cannot read {path}: {error.strerror}.") from None


def read_text(path: Path) -> str:
    """Unicode text with `\\n` line ends. Legacy code pages cannot be told apart safely, so are refused."""
    data = read_bytes(path)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise WorkbenchError(
            f"{path}, line {line}: the text is not in the UTF-8 or UTF-16 encoding (byte "
            f"0x{error.object[error.start]:02X}); it may be in a Windows encoding such as Windows-1252. "
            "Save it as UTF-8 (in Excel, “CSV UTF-8”)."
        ) from None
    if "\0" in text:
        raise WorkbenchError(f"{path} is not a text file: it holds NUL bytes.")
    if "\r" not in text:
        return text
    # In a file with \n line ends, a lone \r is part of a text.
    return re.sub(r"(?<!\r)\r+(\n|\Z)", "\n", text) if "\n" in text else text.replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also splits at U+2028, U+0085 and form feeds.
    return text.removesuffix("\n").split("\n") if text else []


def read_lines(path: Path) -> list[str]:
    return split_lines(read_text(path))


def without_surplus_blanks(lines: list[str], count: int) -> list[str]:
    """Drop blank lines that an editor left after the last expected one."""
    return lines if any(line.strip() for line in lines[count:]) else lines[:count]
