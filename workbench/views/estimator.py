"""An estimator's cross-validated quality, and the outputs that it picks out."""

import pandas as pd

from workbench.views.html import render
from workbench.views.links import Links


def quality_html(table: pd.DataFrame) -> str:
    """`table` is `Estimator.quality`'s."""
    rows = {measure: part.to_dict("records") for measure, part in table.groupby("measure", sort=False)}
    return render("estimator_quality", rows=rows, models=table["model"].unique())


def outputs_html(
    table: pd.DataFrame, most: int, counted: str, metric: str, colours: dict[str, int], links: Links
) -> str:
    """The first outputs of `outputs_below` or `best_outputs`, beside each system's number of them."""
    return render(
        "chosen_outputs",
        rows=table.head(most).to_dict("records"),
        total=len(table),
        counts=table["system"].value_counts().to_dict(),
        counted=counted,
        metric=metric,
        colours=colours,
        links=links,
    )
