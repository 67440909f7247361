"""Default names for systems."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.readers.files import PathLike


def system_names(paths: Iterable[PathLike]) -> list[str]:
    """Each file's stem; where stems collide, the name of the nearest folder that tells the files apart."""
    files = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (resolve would follow links)
    for file, count in Counter(files).items():
        if count > 1:
            raise WorkbenchError(f"{file} is given twice.")
    groups: dict[str, list[Path]] = {}
    for file in files:
        groups.setdefault(file.stem, []).append(file)
    names = {
        file: name for group in groups.values() for file, name in zip(group, _tell_apart(group), strict=True)
    }
    # A folder may be called like another file, as in a/test.txt, a/dev.txt, b/test.txt and b/dev.txt.
    taken = Counter(names.values())
    for file in files:
        if taken[names[file]] > 1 and names[file] != file.stem:
            names[file] += f"/{file.stem}"
    return [names[file] for file in files]


def _tell_apart(files: list[Path]) -> list[str]:
    if len(files) == 1:
        return [files[0].stem]
    for level in range(1, min(len(file.parts) for file in files)):
        folders = [file.parts[-1 - level] for file in files]
        if len(set(folders)) == len(files):
            return folders
    root = Path(os.path.commonpath(files))
    return [file.relative_to(root).as_posix() for file in files]
