"""An error-analysis workbench for data-to-text generation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.errors import AlignmentWarning, CoverageWarning, WorkbenchError, WorkbenchWarning

if TYPE_CHECKING:
    from workbench.api.dataset import Dataset
    from workbench.api.workbench import Workbench
    from workbench.export import save
    from workbench.metrics import register_metric

__all__ = [
    "AlignmentWarning",
    "CoverageWarning",
    "Dataset",
    "Workbench",
    "WorkbenchError",
    "WorkbenchWarning",
    "register_metric",
    "save",
]

# Loaded on first use, so that `workbench --help` does not wait for pandas and DuckDB.
_LAZY = {
    "Dataset": "api.dataset",
    "Workbench": "api.workbench",
    "register_metric": "metrics",
    "save": "export",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
