"""Findings in words."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from workbench.export.paper import number
from workbench.scorer import Metric
from workbench.views.html import render
from workbench.views.links import Links

_VERBS = {
    "omission-rate": "drops or distorts facts",
    "incomplete-rate": "drops or distorts facts",
    "hallucination-rate": "hallucinates",
}


def sentence(row: Mapping[str, Any], metric: Metric, also: Sequence[Metric], systems: int) -> str:
    places = metric.decimals if metric.rate or metric.decimals > 2 else 1
    score, gap = number(row["score"], places), number(abs(row["effect"]), places)
    low, high = (number(end, places) for end in sorted([abs(row["low"]), abs(row["high"])]))
    side = "above" if row["effect"] > 0 else "below"
    if row["system"] is None:
        verdict = f"averages {score}, {gap} {side} the other inputs"
    else:
        verdict = f"is {score}, {gap} {side} {'expected' if systems > 1 else 'the other inputs'}"
    further = f"; it shows in {' and '.join(_in_prose(each.label) for each in also)} too" if also else ""
    return (
        f"{row['system'] or 'Every system'} {_VERBS.get(metric.name, 'does badly')} on inputs with {row['slice']}: "
        f"{_in_prose(metric.label)} {verdict} (95% interval {low} to {high}, n = {row['n']:,}){further}."
    )


def _in_prose(label: str) -> str:
    return label.lower() if " " in label and label[1].islower() and label[1:].islower() else label


def findings_html(table: pd.DataFrame, colours: Mapping[str, int], links: Links, shown: int = 5) -> str:
    """`table` is `Dataset.findings`'s. Beyond the first few, a system's findings are folded away."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    own = [row for row in rows if row["system"] is not None]
    shared = [row for row in rows if row["system"] is None]
    return render("findings", own=own[:shown], more=own[shown:], shared=shared, colours=colours, links=links)
