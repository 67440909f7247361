"""Any supported source -> a dataset's inputs."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.files import read_lines
from workbench.readers.webnlg import read_webnlg
from workbench.records import Input


@dataclass(frozen=True)
class DatasetFile:
    inputs: list[Input]
    # Outputs found in the same table, aligned with the inputs.
    systems: dict[str, list[str | None]] = field(default_factory=dict)


def read_dataset(
    source: Any, *, references: Any = None, lang: str = "en", columns: Mapping[str, Any] | None = None
) -> DatasetFile:
    """Read a path, several paths or an in-memory table."""
    inputs: list[Input] = []
    for path in map(Path, [source] if isinstance(source, str | os.PathLike) else source):
        for file in sorted(path.rglob("*.xml")) if path.is_dir() else [path]:
            inputs += read_webnlg(file, lang) if file.suffix == ".xml" else _read_json_lines(file)
    if not inputs:
        raise WorkbenchError(f"{source} holds no inputs.")
    if len({item.id for item in inputs} - {""}) < len(inputs):
        inputs = [replace(item, id=str(number)) for number, item in enumerate(inputs, 1)]
    return DatasetFile(inputs)


def _read_json_lines(path: Path) -> list[Input]:
    inputs = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            record = json.loads(line)
            triples = tuple((s, p, o) for s, p, o in record.pop("triples"))
        except (ValueError, KeyError) as error:
            raise WorkbenchError(f"{path}, line {number}: {error}.") from None
        inputs.append(Input(str(record.pop("id", "")), triples, tuple(record.pop("references", ())), record))
    return inputs
