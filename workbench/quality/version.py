"""What a saved estimator's weights mean: a digest of everything that decides its features."""

import hashlib
import re
from functools import cache
from pathlib import Path

from workbench.quality.judgements import Item
from workbench.quality.signals import describe

_PACKAGE = Path(__file__).parents[1]
# The code that makes features. The aligner is found through their imports; the flags have a key of their own.
_MODULES = ("quality.features", "quality.signals", "quality.embedding", "quality.flags")
_ALIGNER_IMPORT = re.compile(
    r"^from workbench\.(faithfulness\.(?!judgement\b|nli\b)\w+) import", re.MULTILINE
)
# These show a change in a library that the aligner uses.
PROBES: list[Item] = [
    (
        (
            ("Tromsø_Opera", "openingDate", "2008-04-12"),
            ("Tromsø_Opera", "cost", "4.4e9"),
            ("Oslo", "x", "USA"),
        ),
        "Tromso's opera, opened on 12th April 2008, cost 4.4 billion. It cost 4.4 billion in the United States.",
    ),
    (
        (("The Anchor", "familyFriendly", "no"), ("The Anchor", "priceRange", "cheap")),
        "the ankor is not for children and has low prices",
    ),
]


@cache
def features_version(models_key: str | None) -> str:
    described = [
        ([round(float(value), 6) for value in numbers], bags) for numbers, bags in map(describe, PROBES)
    ]
    decisive = [sources(), described, models_key]
    return hashlib.sha256(ascii(decisive).encode()).hexdigest()[:12]


def sources() -> dict[str, str]:
    """Each module's code, without blank lines and lines of comment."""
    found: dict[str, str] = {}
    waiting = list(_MODULES)
    while waiting:
        if (name := waiting.pop()) not in found:
            code = (_PACKAGE / f"{name.replace('.', '/')}.py").read_text(encoding="utf-8")
            found[name] = re.sub(r"(?m)^\s*(#.*)?\n", "", code)
            waiting += _ALIGNER_IMPORT.findall(code)
    return found
