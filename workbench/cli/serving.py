"""Commands that open the dashboard."""

from pathlib import Path
from typing import Any

import click

from workbench.cli.shared import command, open_store, options, say, task_option

server_options = options(
    click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free one from 8501]"),
    click.option("--browser/--no-browser", default=True, help="Open the dashboard in a browser."),
    click.option(
        "--share", is_flag=True, help="Let annotators reach it over the network. Everyone needs a token."
    ),
    click.option("--host", metavar="ADDRESS", help="With --share, the address to listen on.  [default: all]"),
)


@command()
@click.argument("dataset_file", required=False, type=click.Path(path_type=Path))
@click.argument("output_files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--name", help="The dataset's name.  [default: the file's stem]")
@click.option("--lang", default="en", show_default=True, help="The language of the references and outputs.")
@task_option
@click.option("--replace", is_flag=True, help="Take in output files that have changed. Tags are kept.")
@server_options
def serve(
    dataset_file: Path | None,
    output_files: tuple[Path, ...],
    name: str | None,
    lang: str,
    task: str,
    replace: bool,
    **server: Any,
) -> None:
    """Open the dashboard, after importing and scoring any files that the store does not have yet."""
    from workbench.dashboard.server import launch
    from workbench.quickstart import load_files

    store = open_store(create=True)
    dataset = None
    if dataset_file:
        dataset = load_files(
            store, dataset_file, output_files, name=name, lang=lang, task=task, replace=replace
        )
        say(f"{dataset.name}: {len(dataset):,} inputs, {len(dataset.systems)} systems, in {store.path}")
        if dataset.default_metrics:
            dataset.scores(resamples=0)
    launch(store.path, dataset.name if dataset else None, **server)


@command()
@server_options
def demo(**server: Any) -> None:
    """Open the dashboard on a small example study, kept in workbench-demo.duckdb."""
    from workbench.dashboard.server import launch
    from workbench.quickstart import load_demo

    store = open_store(create=True, default="workbench-demo.duckdb")
    launch(store.path, load_demo(store).name, **server)
