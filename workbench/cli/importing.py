"""Commands that bring data in, and manage it."""

from pathlib import Path
from typing import Any

import click

from workbench.cli.shared import (
    SpreadOptions,
    command,
    main,
    open_store,
    prints_table,
    say,
    store_option,
    task_option,
)

FILE = click.Path(path_type=Path)


def _named_columns(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for value in values:
        role, equals, name = value.partition("=")
        if not equals:
            raise click.BadParameter(f"'{value}' is not ROLE=NAME, such as output=prediction.")
        columns.setdefault(role, []).extend([name] if name else [])
    return columns


columns_option = click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_named_columns,
    metavar="ROLE=NAME",
    help="Name the id, triples, references, system or output column. Repeatable.",
)
replace_option = click.option("--replace", is_flag=True, help="Replace what has this name. Tags are kept.")
lang_option = click.option(
    "--lang", default="en", show_default=True, help="The language of the references and outputs."
)
references_option = click.option(
    "--references", multiple=True, type=FILE, metavar="FILE...", help="One reference a line."
)
ids_option = click.option("--ids", type=FILE, help="A file with the id of each line's input.")
yes_option = click.option("--yes", is_flag=True, help="Do not ask.")


@main.command("add-dataset", cls=SpreadOptions)
@store_option
@click.argument("name")
@click.argument("paths", nargs=-1, type=FILE)
@references_option
@click.option("--no-references", is_flag=True, help="Leave out the file's own, as for another language.")
@lang_option
@task_option
@columns_option
@replace_option
def add_dataset(
    name: str, paths: tuple[Path, ...], references: tuple[Path, ...], no_references: bool, **settings: Any
) -> None:
    """Import a test set, and any systems in the same table."""
    if not paths and not references:
        raise click.UsageError("Give the dataset's files, or --references.")
    if references and no_references:
        raise click.UsageError("Give --references or --no-references, not both.")
    given = list(references) if references or no_references else None
    dataset = open_store(create=True).add_dataset(name, list(paths) or None, given, **settings)
    inputs = dataset.inputs()
    facts, texts = (inputs[column].map(len).sum() for column in ("triples", "references"))
    counts = f"{facts:,} facts and {texts:,} references"
    systems = f" Its systems are {', '.join(dataset.systems)}." if dataset.systems else ""
    say(f"Added {name}: {len(dataset):,} inputs ({dataset.lang}), with {counts}.{systems}")


@command("add-system")
@click.argument("dataset")
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--name", help="[default: the file's stem]")
@ids_option
@columns_option
@replace_option
def add_system(
    dataset: str, files: tuple[Path, ...], name: str | None, ids: Path | None, **settings: Any
) -> None:
    """Import systems' outputs: one file a system, a folder of them, or a table that names its systems."""
    from workbench.readers import system_names

    if name is not None and len(files) > 1:
        raise click.UsageError("--name takes one file.")
    found = open_store()[dataset]
    if name is None and ids is None:
        say(f"Added {', '.join(found.add_systems(files, **settings))}.")
        return
    for each, file in zip(system_names(files) if name is None else [name], files, strict=True):
        found.add_system(each, file, ids=ids, **settings)
        say(f"Added {each}.")


@command("add-fields")
@click.argument("dataset")
@click.argument("file", type=FILE)
@click.option("--name", help="A lone field's name, or the one column to take.  [default: the file's stem]")
@columns_option
@replace_option
def add_fields(dataset: str, file: Path, **settings: Any) -> None:
    """Import further fields to slice by."""
    say(f"Added {', '.join(open_store()[dataset].add_fields(file, **settings))}.")


@command("add-scores")
@click.argument("dataset")
@click.argument("file", type=FILE)
@click.option("--metric", help="The scores' name, or the one column to take.  [default: the file's stem]")
@click.option("--system", help="Whose scores they are, where the file does not say.")
@click.option("--higher-is-better/--lower-is-better", default=None, help="[default: higher]")
@columns_option
@replace_option
def add_scores(dataset: str, file: Path, **settings: Any) -> None:
    """Import per-output scores computed elsewhere, to use as metrics."""
    say(f"Added {', '.join(open_store()[dataset].add_scores(file, **settings))}.")


@command()
@click.argument("dataset")
@click.argument("system")
@click.argument("outputs", required=False, type=FILE)
@ids_option
@columns_option
@replace_option
@click.option("--keep-order", is_flag=True, help="The order is right: only remove the mark.")
@yes_option
def repair(dataset: str, system: str, keep_order: bool, yes: bool, **settings: Any) -> None:
    """Reorder a stored system, or a file of OUTPUTS, by ids or by matching texts to facts."""
    found = open_store()[dataset]
    if keep_order:
        found.confirm_order(system)
        say(f"{system} is no longer marked as misaligned.")
        return
    proposal = found.repair(system, **settings)
    for row in proposal.preview.head(5).fillna({"before": "(none)", "after": "(none)"}).itertuples():
        say(f"{row.input_id}: {row.facts}\n  before: {row.before}\n  after:  {row.after}")
    say(proposal.summary)
    if yes or click.confirm("Store this order?", abort=True, err=True):
        proposal.accept()
        say(f"Stored {system} in this order.")


@command("list")
@click.argument("dataset", required=False)
@prints_table
def list_contents(dataset: str | None) -> Any:
    """List the datasets, or one dataset's systems."""
    store = open_store()
    return store.list_datasets() if dataset is None else store[dataset].list_systems()


@command()
@click.argument("dataset")
@click.argument("new_name")
@click.option("--system", help="Rename this system instead.")
def rename(dataset: str, new_name: str, system: str | None) -> None:
    """Rename a dataset or a system. Tags and ratings follow."""
    if system is None:
        open_store().rename_dataset(dataset, new_name)
    else:
        open_store()[dataset].rename_system(system, new_name)
    say(f"Renamed {system or dataset} to {new_name}.")


@command()
@click.argument("dataset")
@click.option("--system", help="Remove only this system.")
@click.option("--field", help="Remove only this added field.")
@click.option("--metric", help="Remove only these imported scores.")
@yes_option
def remove(dataset: str, yes: bool, **parts: str | None) -> None:
    """Remove a dataset, or one part of it. Tags and ratings are kept."""
    store = open_store()
    found = store[dataset]
    removers = {"system": found.remove_system, "field": found.remove_field, "metric": found.remove_scores}
    chosen = {kind: name for kind, name in parts.items() if name is not None}
    if not chosen and (yes or click.confirm(f"Remove {dataset} with all its systems?", abort=True, err=True)):
        store.remove_dataset(dataset)
    for kind, name in chosen.items():
        removers[kind](name)
    say(f"Removed {', '.join(chosen.values()) or dataset}. Tags and ratings are kept.")


@command()
@click.argument("shared_task", type=click.Choice(["webnlg2020", "e2e"]))
@click.option("--lang", default="en", show_default=True, help="For WebNLG, en or ru.")
@click.option("--name", help="The dataset's name.  [default: the task's]")
def fetch(shared_task: str, lang: str, name: str | None) -> None:
    """Download a shared task with all its systems, and import it."""
    from workbench.fetch import download, find_task, load

    task = find_task(shared_task, lang)
    files = download(task)
    dataset = load(open_store(create=True), task, files, name)
    rated = f", human ratings of {', '.join(dataset.criteria)}" if dataset.criteria else ""
    say(f"{dataset.name}: {len(dataset):,} inputs, {len(dataset.systems)} systems{rated}.\n{task.licence}")
