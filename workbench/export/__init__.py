"""Tables, figures and reports for the paper."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import unknown
from workbench.export import tables


def export(result: Any, path: str | PathLike[str], format: str | None = None) -> None:
    """Saves a table (.csv, .xlsx, .json, .md, .tex, .txt) in the format that the ending names."""
    suffix = Path(path).suffix.lower()
    if isinstance(result, pd.DataFrame):
        if format is None and suffix not in tables.SUFFIXES:
            raise unknown("table format", suffix, tables.SUFFIXES)
        tables.write(tables.render(result, format or tables.SUFFIXES[suffix]), path)
