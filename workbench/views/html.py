"""Rendering the HTML templates, which escape everything they are given."""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from workbench.export import paper
from workbench.views import palette

_FOLDER = Path(__file__).parent
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals.update(
    system_colour=palette.system_colour,
    fact_colour=palette.fact_colour,
    number=paper.number,
    interval=paper.interval,
    p_value=paper.p_value,
)


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(f"{template}.html").render(values)


@cache
def stylesheet() -> str:
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sorted((_FOLDER / "styles").glob("*.css")))


def standalone(fragment: str) -> str:
    """For a notebook cell. The classes stop Jupyter from reading `$x$` as mathematics."""
    return f'<style>{stylesheet()}</style><div class="wb tex2jax_ignore mathjax_ignore">{fragment}</div>'
