"""Tables, figures and examples for the paper."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError, unknown
from workbench.export import figures, tables
from workbench.saving import write_file


def save(result: Any, path: str | PathLike[str], format: str | None = None) -> None:
    """Saves a table, a chart or an example in the format that the file's ending names."""
    write_file(_rendered(result, Path(path).suffix.lower(), format), path)


def _rendered(result: Any, suffix: str, format: str | None) -> str | bytes:
    if isinstance(result, pd.DataFrame):
        if format is None and suffix not in tables.SUFFIXES:
            raise unknown("table format", suffix, tables.SUFFIXES)
        return tables.render(result, format or tables.SUFFIXES[suffix])
    if type(result).__module__.startswith(("altair", "plotly")):
        return figures.render(result, format or suffix.removeprefix("."))
    if hasattr(result, "latex"):
        if (chosen := format or suffix.removeprefix(".")) not in ("tex", "latex", "html"):
            raise unknown("example format", chosen, ["tex", "html"])
        return (
            f'<!doctype html><meta charset="utf-8">{result._repr_html_()}'
            if chosen == "html"
            else result.latex()
        )
    raise WorkbenchError(f"Only a table, a chart or an example can be saved, not a {type(result).__name__}.")
