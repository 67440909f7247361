"""Addresses of dashboard views, so that every number can lead to its examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from workbench.analysis.fields import spelling

# A filter on `size` is `?where.size=7`.
FILTER_PREFIX = "where."


@dataclass(frozen=True)
class Links:
    """Links that narrow the current filter."""

    dataset: str
    where: Mapping[str, Any] = field(default_factory=dict)
    # Further parts of the view that carry over.
    kept: Mapping[str, Any] = field(default_factory=dict)

    def view(self, where: Mapping[str, Any] | None = None, **choices: Any) -> dict[str, list[str]]:
        filters = {f"{FILTER_PREFIX}{key}": values for key, values in {**self.where, **(where or {})}.items()}
        parts = {"dataset": self.dataset, **self.kept, **filters, **choices}
        listed = {
            name: values if isinstance(values, list) else [values]
            for name, values in parts.items()
            if values is not None
        }
        return {name: [spelling(value) for value in values] for name, values in listed.items() if values}

    def address(self, page: str, where: Mapping[str, Any] | None = None, **choices: Any) -> str:
        return f"{page}?{urlencode(self.view(where, **choices), doseq=True)}"

    def examples(self, system: str | None, metric: str, where: Mapping[str, Any] | None = None) -> str:
        """A system's examples, worst first; or, with no system, those that are hardest for all."""
        return self.address(
            "compare", where, focus=system, metric=metric, sort="worst" if system else "hardest"
        )
