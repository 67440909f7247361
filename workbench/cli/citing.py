"""Commands for snapshots and archives."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.shared import (
    by_option,
    command,
    on_dataset,
    open_store,
    print_table,
    prints_table,
    say,
    scoring_options,
    systems_option,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from workbench import Dataset

_FILE = click.Path(path_type=Path, dir_okay=False)


@command()
@on_dataset
@by_option
@systems_option
@scoring_options
@click.option("--title", help="What to cite it as.")
@click.option("--licence", "--license", help="The results' licence: a name or an address.")
def snapshot(dataset: "Dataset", **arguments: Any) -> None:
    """Freeze an evaluation, and print its identifier, which is derived from its content."""
    taken = dataset.snapshot(**arguments)
    say(f"Its page in the dashboard is /{taken.address}")
    click.echo(taken.id)


@command()
@click.argument("id", required=False)
@click.option("--slices", is_flag=True, help="Its scores by the fields that it was taken with.")
@prints_table
def snapshots(id: str | None, slices: bool) -> "DataFrame":
    """List the snapshots, or print one's leaderboard. The start of an identifier is enough."""
    store = open_store()
    if id is None:
        return store.snapshots()
    return store.snapshot(id).scores() if slices else store.snapshot(id).leaderboard()


@command("export-snapshot")
@click.argument("id")
@click.argument("target", type=_FILE)
def export_snapshot(id: str, target: Path) -> None:
    """Save a snapshot as .jsonld, .ttl or .json."""
    open_store().snapshot(id).export(target)
    say(f"Saved {target}.")


@command("verify-snapshot")
@click.argument("snapshot")
def verify_snapshot(snapshot: str) -> None:
    """Recompute a snapshot, given by identifier or as a .json export. Exits with 1 unless all is the same."""
    checks = open_store().verify_snapshot(snapshot)
    print_table(checks)
    say("Verified." if checks.attrs["verified"] else "Not verified.")
    sys.exit(0 if checks.attrs["verified"] else 1)


@command("remove-snapshot")
@click.argument("id")
@click.confirmation_option(prompt="A removed snapshot cannot be brought back. Remove it?")
def remove_snapshot(id: str) -> None:
    """Delete a snapshot and its copy of the data."""
    open_store().remove_snapshot(id)


@command("export-archive")
@click.argument("target", type=_FILE)
def export_archive(target: Path) -> None:
    """Save the whole store as one ZIP file of Parquet tables."""
    open_store().export_archive(target)
    say(f"Saved {target}.")


@command("import-archive")
@click.argument("source", type=click.Path(path_type=Path, dir_okay=False, exists=True))
def import_archive(source: Path) -> None:
    """Add everything in an archive to the store, all or nothing."""
    say(f"Imported {', '.join(open_store(create=True).import_archive(source)) or 'no dataset'}.")
