"""Commands for quality estimation."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.shared import (
    comma_separated,
    command,
    method_option,
    on_dataset,
    open_store,
    options,
    prints_table,
    say,
    systems_option,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from workbench import Dataset

_FILE = click.Path(path_type=Path, dir_okay=False)
_chooses_outputs = options(on_dataset, click.argument("metric"), systems_option, method_option, prints_table)
_replace_option = click.option("--replace", is_flag=True, help="Replace an estimator of the same name.")


@command("train-estimator")
@on_dataset
@click.option(
    "--criteria",
    multiple=True,
    callback=comma_separated,
    metavar="NAMES",
    help="One of ratings, any of preferences, or both.  [default: the dataset's only one]",
)
@click.option("--also", nargs=2, multiple=True, metavar="DATASET CRITERION", help="Learn from these too.")
@systems_option
@click.option("--name", help="The metric becomes estimated:NAME.  [default: the first criterion]")
@click.option("--folds", default=5, show_default=True)
@click.option("--seed", default=0, show_default=True, help="For folds, synthetic errors and intervals.")
@click.option("--pretrained/--no-pretrained", default=True, help="Without the model it is quicker and worse.")
@click.option(
    "--synthetic/--no-synthetic", default=True, help="Try synthetic errors, kept only if they help."
)
@_replace_option
@prints_table
def train_estimator(dataset: "Dataset", also: tuple[tuple[str, str], ...], **arguments: Any) -> "DataFrame":
    """Learn from ratings or preferences to score outputs without references, and print how well that works."""
    others = {name: [criterion for each, criterion in also if each == name] for name, _ in also}
    estimator = dataset.train_estimator(also=others, **arguments)
    say(f"Saved. Use it as the metric {estimator.metric}")
    return estimator.quality()


@command()
@click.argument("name", required=False)
@prints_table
def estimators(name: str | None) -> "DataFrame":
    """List the quality estimators, or print one's cross-validated quality."""
    return open_store().estimators() if name is None else open_store().estimator(name).quality()


@command("save-estimator")
@click.argument("name")
@click.argument("target", type=_FILE)
def save_estimator(name: str, target: Path) -> None:
    """Write an estimator to a .safetensors file."""
    open_store().estimator(name).save(target)
    say(f"Saved {target}.")


@command("load-estimator")
@click.argument("path", type=_FILE)
@click.option("--name", help="[default: the file's stem]")
@_replace_option
def load_estimator(**arguments: Any) -> None:
    """Add a saved estimator to the store. Loading runs no code."""
    say(f"Loaded. Use it as the metric {open_store().load_estimator(**arguments).metric}")


@command("remove-estimator")
@click.argument("name")
def remove_estimator(name: str) -> None:
    """Delete an estimator."""
    open_store().remove_estimator(name)


@command()
@click.option("--threshold", type=float, required=True)
@_chooses_outputs
def below(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """The outputs that a metric scores below a threshold, lowest first."""
    return dataset.outputs_below(**arguments)


@command()
@_chooses_outputs
def best(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """For each input, the output that a metric scores best."""
    return dataset.best_outputs(**arguments)
