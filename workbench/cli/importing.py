"""Commands that bring data in."""

from pathlib import Path

import click

from workbench.cli.shared import SpreadOptions, command, main, open_store, say, store_option


@main.command("add-dataset", cls=SpreadOptions)
@store_option
@click.argument("name")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--references",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE...",
    help="One reference a line.",
)
@click.option("--lang", default="en", show_default=True, help="The language of the references and outputs.")
def add_dataset(name: str, paths: tuple[Path, ...], references: tuple[Path, ...], lang: str) -> None:
    """Import a test set."""
    dataset = open_store(create=True).add_dataset(
        name, list(paths), references=list(references) or None, lang=lang
    )
    say(f"Added {name}: {len(dataset):,} inputs.")


@command("add-system")
@click.argument("dataset")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--name", help="[default: the file's stem]")
@click.option("--replace", is_flag=True, help="Replace a system of the same name. Tags are kept.")
def add_system(dataset: str, files: tuple[Path, ...], name: str | None, replace: bool) -> None:
    """Import systems' outputs, one file a system."""
    from workbench.readers import system_names

    if name is not None and len(files) > 1:
        raise click.UsageError("--name takes one file.")
    names = system_names(files) if name is None else [name]
    open_store()[dataset].add_systems(dict(zip(names, files, strict=True)), replace=replace)
    say(f"Added {', '.join(names)}.")
