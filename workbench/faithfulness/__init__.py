"""Omission and hallucination flags: verbalise facts, align them to the text, run NLI, decide."""

import re
from collections.abc import Mapping

from workbench.errors import WorkbenchError
from workbench.faithfulness.alignment import align
from workbench.faithfulness.default import Default
from workbench.faithfulness.judgement import STATISTICS, FactVerdict, Judgement, Method, Span, UnsupportedSpan
from workbench.faithfulness.published import DusekKasner
from workbench.faithfulness.templates import check_template
from workbench.faithfulness.verbaliser import verbalise

__all__ = [
    "METHODS",
    "STATISTICS",
    "FactVerdict",
    "Judgement",
    "Method",
    "Span",
    "UnsupportedSpan",
    "align",
    "check_template",
    "get_method",
    "verbalise",
]

METHODS = ("default", "dusek-kasner")


def get_method(
    name: str = "default", *, lang: str = "en", templates: Mapping[str, str] | None = None
) -> Method:
    """A flagging method. Its models load on the first `judge`."""
    language = re.split("[-_]", lang.strip().lower())[0]
    if name == "default":
        return Default(language, templates)
    if name == "dusek-kasner":
        return DusekKasner(language, templates)
    raise WorkbenchError(f"There is no flagging method {name!r}. Choose from: {', '.join(METHODS)}.")
