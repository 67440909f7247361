"""Any supported source -> one system's outputs, aligned with the inputs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.files import read_lines, without_surplus_blanks
from workbench.records import Input


def read_outputs(
    source: Any, inputs: Sequence[Input], *, columns: Mapping[str, Any] | None = None
) -> list[str | None]:
    """None is no output; "" is an empty one."""
    is_path = isinstance(source, str | os.PathLike)
    texts = without_surplus_blanks(read_lines(Path(source)), len(inputs)) if is_path else list(source)
    if len(texts) != len(inputs):
        name = source if is_path else "The list"
        raise WorkbenchError(f"{name} has {len(texts)} lines, but the dataset has {len(inputs)} inputs.")
    return list(texts)
