"""Commands that run a campaign."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.importing import FILE
from workbench.cli.shared import (
    by_option,
    comma_separated,
    main,
    on_dataset,
    open_store,
    options,
    prints_table,
    say,
    store_option,
    systems_option,
)
from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from pandas import DataFrame

    from workbench import Dataset

on_campaign = options(store_option, click.argument("dataset"), click.argument("name"))


@main.group()
def campaign() -> None:
    """Blind human evaluations of a sample."""


@campaign.command()
@store_option
@on_dataset
@click.argument("name")
@click.option("--annotators", required=True, multiple=True, callback=comma_separated, metavar="NAMES")
@click.option("--n", required=True, type=int, help="How many inputs to draw or, with --flag, outputs.")
@systems_option
@by_option
@click.option(
    "--flag", type=click.Choice(["any", "omission", "hallucination"]), help="Draw outputs by this flag."
)
@click.option("--overlap", type=int, help="How many of the sample everyone judges.  [default: 0]")
@click.option("--training", type=int, help="How many further outputs everyone judges first.  [default: 0]")
@click.option(
    "--types", metavar="NAMES", help="A built-in taxonomy, some error types, or `none`.  [default: all]"
)
@click.option("--criteria", metavar="SET", help="Rating criteria: webnlg2023.")
@click.option(
    "--design", type=FILE, help="A JSON file of types, criteria, screening, instructions and blind."
)
@click.option("--seed", default=0, show_default=True)
def create(dataset: "Dataset", name: str, annotators: list[str], n: int, **given: Any) -> None:
    """Draw a sample, stratified by category and size, and assign it."""
    by, flag, file, types = (given.pop(each) for each in ("by", "flag", "design", "types"))
    drawn = {each: given.pop(each) for each in ("where", "systems", "seed")}
    if by and flag:
        raise click.UsageError("A sample is drawn either --by fields or by --flag.")
    if types:
        given["types"] = [] if types == "none" else types.split(",") if "," in types else types
    design = _read_design(file) | {each: value for each, value in given.items() if value is not None}
    sample = dataset.sample_by_flag(n, flag, **drawn) if flag else dataset.sample(n, by, **drawn)
    made = dataset.create_campaign(name, sample, annotators, **design)
    say(
        f"Assigned {len(made.assignments()):,} outputs. `workbench campaign links` lists the annotators' links."
    )


def _read_design(file: Path | None) -> dict[str, Any]:
    from workbench.readers.files import decode, read_bytes

    try:
        return {**json.loads(decode(read_bytes(file), file))} if file else {}
    except (ValueError, TypeError) as error:
        raise WorkbenchError(f"{file} is not a JSON object: {error}") from None


@campaign.command()
@on_campaign
@click.option("--address", default="http://127.0.0.1:8501", show_default=True, help="Where the dashboard is.")
@click.option("--renew", metavar="ANNOTATOR", help="First replace this annotator's link.")
@prints_table
def links(dataset: str, name: str, address: str, renew: str | None) -> "DataFrame":
    """Each annotator's secret link."""
    found = open_store()[dataset].campaign(name)
    if renew:
        found.renew_link(renew)
    return found.links(address)


@campaign.command()
@on_campaign
@click.option(
    "--of",
    type=click.Choice(["annotators", "assignments", "screening", "training"]),
    default="annotators",
    show_default=True,
)
@prints_table
def progress(dataset: str, name: str, of: str) -> "DataFrame":
    """How far a campaign has come."""
    found = open_store()[dataset].campaign(name)
    return found.progress() if of == "annotators" else getattr(found, of)()
