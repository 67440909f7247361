"""Metrics by name. Each module turns texts into statistics that can be summed over any slice."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

from workbench.errors import WorkbenchError
from workbench.metrics import (
    bertscore,
    bleu,
    bleu_nltk,
    chrf,
    meteor,
    parent,
    perplexity,
    regression,
    surface,
    ter,
    ter_webnlg,
)
from workbench.metrics.custom import Function, Registration
from workbench.metrics.options import Options
from workbench.metrics.triples import TRIPLE_METRICS
from workbench.models import Model
from workbench.scorer import Metric, Need

__all__ = ["DEFAULT_METRICS", "get_metric", "metric_names", "register_metric", "registered_names"]

DEFAULT_METRICS = ("bleu", "chrf++", "ter")

_BUILT_IN: dict[str, Callable[[Options], Metric]] = {
    "bleu": bleu.metric,
    "chrf++": chrf.metric,
    "ter": ter.metric,
    "bertscore": bertscore.metric,
    "bertscore-p": partial(bertscore.metric, part="p"),
    "bertscore-r": partial(bertscore.metric, part="r"),
    "parent": parent.metric,
    "parent-p": partial(parent.metric, part="p"),
    "parent-r": partial(parent.metric, part="r"),
    "meteor-nltk": meteor.metric,
    "bleu-nltk": bleu_nltk.metric,
    "ter-webnlg": ter_webnlg.metric,
    "bertscore-webnlg": partial(bertscore.metric, webnlg=True),
    "bertscore-webnlg-p": partial(bertscore.metric, part="p", webnlg=True),
    "bertscore-webnlg-r": partial(bertscore.metric, part="r", webnlg=True),
    "perplexity": lambda options: perplexity.metric(),
    "length": surface.length,
    "repetition": surface.repetition,
    "distinct-1": partial(surface.distinct, order=1),
    "distinct-2": partial(surface.distinct, order=2),
}
_ALIASES = {
    "meteor": "meteor-nltk",
    **{f"{name}-f1": name for name in ("bertscore", "bertscore-webnlg", "parent")},
}
# Named as `kind:model`.
_WITH_MODEL: dict[str, Callable[[Model], Metric]] = {
    "regression": regression.metric,
    "perplexity": perplexity.metric,
}
_registered: dict[str, Registration] = {}


def metric_names() -> list[str]:
    """The built-in metrics, then the registered ones."""
    return [*_BUILT_IN, *_registered]


def registered_names() -> list[str]:
    return list(_registered)


def get_metric(
    name: str, *, lang: str = "en", lowercase: bool = False, tokenize: str | None = None
) -> Metric:
    """The metric of that name. Models and compiled code load only when it first measures a text."""
    options = Options(lang, lowercase, tokenize)
    if name in _registered:
        return _registered[name].metric(options)
    if create := _built_in(name):
        return create(options)
    kind, _, model = name.partition(":")
    if model and kind.lower() in _WITH_MODEL:
        return _WITH_MODEL[kind.lower()](Model(model))
    choices = [*metric_names(), *(f"{kind}:<model>" for kind in _WITH_MODEL)]
    raise WorkbenchError(f"There is no metric {name!r}. Choose from: {', '.join(choices)}.")


def register_metric(
    name: str,
    function: Function,
    *,
    label: str | None = None,
    higher_is_better: bool | None = True,
    needs: Sequence[Need] = (),
    version: str | None = None,
    decimals: int = 3,
) -> None:
    """Makes the mean of `function(output, references, triples)` a metric, for this process.

    Inputs that lack what it `needs` ("references", "triples") are left out. Stored values are reused until
    the function, or a function or value that it refers to, changes. If it depends on something else, such as
    a file, give a `version`: then that and the function's own code decide.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w+.-]*", name):
        raise WorkbenchError(f"A metric's name is made of letters, digits and _ + . -, unlike {name!r}.")
    if _built_in(name) or name.lower() in TRIPLE_METRICS:
        raise WorkbenchError(f"{name} is a built-in metric. Choose another name.")
    if not callable(function):
        raise WorkbenchError(f"The metric {name} needs a function of (output, references, triples).")
    if not set(needs) <= set(get_args(Need)):
        raise WorkbenchError(f"`needs` is a list that may hold 'references' and 'triples', not {needs!r}.")
    _registered[name] = Registration(
        name, function, label or name, higher_is_better, tuple(needs), version, decimals
    )


def _built_in(name: str) -> Callable[[Options], Metric] | None:
    return _BUILT_IN.get(_ALIASES.get(name.lower(), name.lower()))
