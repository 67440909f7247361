"""The tagging component's JavaScript, which the dashboard, the annotators' page and the notebook share."""

from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("tagger_js")


@cache
def tagger_script(host: str) -> str:
    """One module: the component, and then what fits it into `dashboard`, `annotator` or `notebook`."""
    parts = [*sorted(_FOLDER.glob("[0-9]*.js")), _FOLDER / f"in-{host}.js"]
    return "\n".join(part.read_text(encoding="utf-8") for part in parts)
