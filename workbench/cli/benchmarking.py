"""Commands for text-to-RDF, quality estimation, snapshots and archives."""

from typing import TYPE_CHECKING, Any

import click

from workbench.cli import citing, estimating
from workbench.cli.shared import command, on_dataset, prints_table, systems_option

if TYPE_CHECKING:
    from pandas import DataFrame

    from workbench import Dataset

__all__ = ["citing", "estimating", "triples"]


@command()
@on_dataset
@systems_option
@click.option(
    "--status",
    type=click.Choice(["matched", "partly matched", "missed", "spurious", "malformed"]),
    multiple=True,
    help="Only triples of this kind. Repeatable.",
)
@prints_table
def triples(dataset: "Dataset", status: tuple[str, ...], **arguments: Any) -> "DataFrame":
    """Text-to-RDF: which triples are matched, partly matched, missed, spurious or malformed."""
    table = dataset.triple_matches(**arguments)
    return table[table["status"].isin(status)] if status else table
