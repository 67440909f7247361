"""The command group, and the options and output that commands share."""

import sys
import warnings
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import workbench
from workbench.errors import WorkbenchError, WorkbenchWarning

if TYPE_CHECKING:
    import pandas as pd

Command = Callable[..., Any]
_STORE_KEY = "workbench.store"


def say(message: str) -> None:
    """Everything but results goes to standard error."""
    click.echo(message, err=True)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("default", WorkbenchWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            try:
                return super().invoke(context)
            except WorkbenchError as error:
                raise click.ClickException(str(error)) from error
            except KeyboardInterrupt:
                say("\nInterrupted. What was finished is saved; run the command again to go on.")
                sys.exit(130)


def _remember_store(context: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is not None:
        context.meta[_STORE_KEY] = path


store_option = click.option(
    "--store",
    type=click.Path(path_type=Path),
    expose_value=False,
    callback=_remember_store,
    help="The store's file.  [default: $WORKBENCH_STORE, or workbench.duckdb]",
)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="d2t-workbench")
@store_option
def main() -> None:
    """Error analysis for data-to-text generation. Start with `workbench demo`."""


def command(name: str | None = None) -> Callable[[Command], click.Command]:
    """Registers a command that takes `--store`."""
    return lambda function: main.command(name)(store_option(function))


def open_store(*, create: bool = False, default: str | None = None) -> "workbench.Workbench":
    from workbench.api.workbench import store_path

    path = store_path(click.get_current_context().meta.get(_STORE_KEY), default)
    if not create and not path.exists():
        raise WorkbenchError(
            f"There is no store at {path}. Name it with --store, or start with `workbench add-dataset`."
        )
    return workbench.Workbench(path)


class SpreadOptions(click.Command):
    """Lets `--references a b c` take all the files that follow, as a shell pattern gives them."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        spreading = False
        for argument in args:
            if argument.startswith("-"):
                spreading = argument == "--references"
            elif spreading and spread[-1] != "--references":
                spread.append("--references")
            spread.append(argument)
        return super().parse_args(context, spread)


def comma_separated(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    return [part.strip() for value in values for part in value.split(",") if part.strip()] or None


def parse_where(dataset: "workbench.Dataset", conditions: tuple[str, ...]) -> dict[str, list[str]]:
    """`size=6,7` is two values, unless the field has that very value, comma and all."""
    where: dict[str, list[str]] = {}
    for condition in conditions:
        key, equals, value = condition.partition("=")
        if not equals:
            raise click.BadParameter(f"'{condition}' is not FIELD=VALUE.", param_hint="--where")
        whole = key == "search" or (key in [*dataset.fields, "input_id"] and value in dataset.values(key))
        whole = whole or (key == "system" and value in dataset.systems)
        where.setdefault(key, []).extend([value] if whole else [part.strip() for part in value.split(",")])
    return where


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def apply(function: Command) -> Command:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def on_dataset(function: Command) -> Command:
    """Passes the named dataset and a parsed `where`."""

    @click.argument("dataset")
    @click.option(
        "--where",
        multiple=True,
        metavar="FIELD=VALUE",
        help="Filter by a field, flag, tag or search. Repeatable.",
    )
    @wraps(function)
    def wrapper(dataset: str, where: tuple[str, ...], **arguments: Any) -> Any:
        found = open_store()[dataset]
        return function(found, where=parse_where(found, where), **arguments)

    return wrapper


def prints_table(function: Command) -> Command:
    """Prints or saves the DataFrame that the command returns."""

    @click.option(
        "--format",
        type=click.Choice(["table", "csv", "json", "latex", "markdown", "xlsx"]),
        help="[default: table]",
    )
    @click.option(
        "--output",
        "-o",
        type=click.Path(path_type=Path, dir_okay=False),
        help="A file; its ending sets the format.",
    )
    @wraps(function)
    def wrapper(*positional: Any, format: str | None, output: Path | None, **arguments: Any) -> None:
        if format == "xlsx" and output is None:
            raise click.UsageError("--format xlsx needs --output FILE.")
        print_table(function(*positional, **arguments), format, output)

    return wrapper


def print_table(table: "pd.DataFrame", format: str | None = None, output: Path | None = None) -> None:
    from workbench.export import save, tables

    if output:
        save(table, output, format)
    else:
        content = tables.render(table, format or "table")
        click.echo(content.encode() if isinstance(content, str) else content, nl=False)


systems_option = click.option(
    "--system",
    "systems",
    multiple=True,
    callback=lambda _, __, names: list(names) or None,
    help="Only this system; also `references` or `template-baseline`. Repeatable.",
)
method_option = options(
    click.option("--method", default="default", help="How to flag: default, or dusek-kasner."),
    click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask scheduler's workers."),
)
metrics_option = click.option(
    "--metrics", multiple=True, callback=comma_separated, metavar="NAMES", help="[default: bleu,chrf++,ter]"
)
by_option = click.option(
    "--by",
    multiple=True,
    callback=comma_separated,
    metavar="FIELD",
    help="Slice by a field; two are crossed.",
)
task_option = click.option(
    "--task", type=click.Choice(["rdf-to-text", "text-to-rdf"]), default="rdf-to-text", show_default=True
)
seed_option = click.option("--seed", default=0, show_default=True, help="For intervals and tests.")
scoring_options = options(
    metrics_option,
    click.option("--lowercase", is_flag=True, help="Ignore case, as sacrebleu's option does."),
    click.option("--tokenize", metavar="NAME", help="One of sacrebleu's tokenisers, for BLEU."),
    method_option,
    click.option("--resamples", default=1000, show_default=True, help="For intervals; 0 leaves them out."),
    seed_option,
)
