"""Metrics by name. Each module turns texts into statistics that can be summed over any slice."""

from collections.abc import Callable

from workbench.errors import WorkbenchError
from workbench.metrics import bleu, chrf, ter
from workbench.metrics.options import Options
from workbench.scorer import Metric

__all__ = ["DEFAULT_METRICS", "get_metric", "metric_names"]

DEFAULT_METRICS = ("bleu", "chrf++", "ter")

_BUILT_IN: dict[str, Callable[[Options], Metric]] = {
    "bleu": bleu.metric,
    "chrf++": chrf.metric,
    "ter": ter.metric,
}


def metric_names() -> list[str]:
    """The built-in metrics, then the registered ones."""
    return [*_BUILT_IN]


def get_metric(
    name: str, *, lang: str = "en", lowercase: bool = False, tokenize: str | None = None
) -> Metric:
    """The metric of that name. Models and compiled code load only when it first measures a text."""
    if name.lower() not in _BUILT_IN:
        raise WorkbenchError(f"There is no metric {name!r}. Choose from: {', '.join(metric_names())}.")
    return _BUILT_IN[name.lower()](Options(lang, lowercase, tokenize))
