"""Reading one input."""

from dataclasses import replace
from typing import Any

from workbench.dashboard import display, runs
from workbench.dashboard.context import Context
from workbench.dashboard.tagging import tag_dialog


def read_example(context: Context, input_id: str, systems: list[str], **layout: Any) -> Any:
    """Shows one input, with a button on each output to tag it, and returns the view."""
    view = context.dataset.show(input_id, systems, **layout)
    if pressed := display.html_view(replace(view, taggable=True).html(), "example"):
        tag_dialog(context.dataset, pressed[1], input_id)
    runs.await_flags(context.dataset, input_id, systems)
    return view
