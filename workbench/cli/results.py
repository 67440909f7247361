"""Commands that print results."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.shared import (
    by_option,
    command,
    method_option,
    on_dataset,
    open_store,
    prints_table,
    say,
    scoring_options,
    systems_option,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from workbench import Dataset


@command()
@on_dataset
@by_option
@systems_option
@scoring_options
@prints_table
def scores(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """Corpus scores with 95% intervals, overall or by slice."""
    return dataset.scores(**arguments)


@command()
@on_dataset
@systems_option
@scoring_options
@prints_table
def leaderboard(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """Systems from best to worst, grouped where they cannot be told apart."""
    return dataset.leaderboard(**arguments)


@command()
@on_dataset
@click.argument("a")
@click.argument("b")
@by_option
@scoring_options
@prints_table
def compare(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """System A minus system B, with intervals and paired tests."""
    return dataset.compare(**arguments)


@command()
@on_dataset
@systems_option
@scoring_options
@click.option("--limit", default=20, show_default=True, help="How many weaknesses of single systems to list.")
@prints_table
def findings(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """Where a system does unusually badly, and where every system does."""
    table = dataset.findings(**arguments)
    if table.empty:
        say(f"None of {table.attrs['slices']:,} slices stands out beyond chance.")
    chosen = click.get_current_context().params
    return table if chosen["output"] or chosen["format"] not in (None, "table") else table[["finding"]]


@command()
@on_dataset
@by_option
@systems_option
@scoring_options
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False),
    default="report.html",
    show_default=True,
)
def report(dataset: "Dataset", output: Path, **arguments: Any) -> None:
    """Write the whole study as one HTML file that opens offline."""
    dataset.report(output, **arguments)
    say(f"Saved {output}.")


@command()
@on_dataset
@systems_option
@method_option
@click.option(
    "--per",
    type=click.Choice(["output", "fact", "span", "predicate"]),
    default="output",
    show_default=True,
    help="What a row is.",
)
@click.option(
    "--templates", type=click.Path(path_type=Path), help="Templates for predicates, kept for later runs."
)
@prints_table
def flags(dataset: "Dataset", per: str, templates: Path | None, **arguments: Any) -> "DataFrame":
    """Omission and hallucination flags. Downloads a model on first use; an interrupted run resumes."""
    if templates:
        dataset.set_templates(templates)
    tables = {
        "output": dataset.flags,
        "fact": dataset.fact_flags,
        "span": dataset.unsupported_spans,
        "predicate": dataset.omissions_by_predicate,
    }
    return tables[per](**arguments)


@command()
@on_dataset
@systems_option
@prints_table
def tags(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """People's error tags."""
    return dataset.tags(**arguments)


@command()
@on_dataset
@systems_option
@prints_table
def outputs(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """The outputs that a filter keeps, with their inputs' fields."""
    return dataset.outputs(**arguments)


@command()
@click.argument("query")
@prints_table
def sql(query: str) -> "DataFrame":
    """Run a read-only query over the store's views."""
    return open_store().sql(query)


@command()
@click.argument("target", type=click.Path(path_type=Path))
def backup(target: Path) -> None:
    """Copy the store to a new file, safely while others write."""
    open_store().backup(target)
    say(f"Saved {target}.")
