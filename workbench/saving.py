"""Writing a result to a file."""

from os import PathLike
from pathlib import Path

from workbench.errors import WorkbenchError


def write_file(content: str | bytes, path: str | PathLike[str]) -> None:
    target = Path(path).expanduser()
    try:
        if target.is_file():
            with target.open("rb") as file:
                if file.read(12)[8:] == b"DUCK":
                    raise WorkbenchError(f"{path} is a store, and is never overwritten. Name another file.")
        target.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {path}: {error.strerror}.") from error
