"""Commands for tags, ratings and their analysis."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli.importing import FILE, columns_option
from workbench.cli.shared import (
    by_option,
    comma_separated,
    command,
    method_option,
    metrics_option,
    on_dataset,
    open_store,
    options,
    prints_table,
    say,
    seed_option,
    systems_option,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from workbench import Dataset


def _renamings(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter("Give it as THEIRS=OURS.")
    return dict(value.split("=", 1) for value in values)


rename_option = click.option(
    "--rename",
    "systems",
    multiple=True,
    callback=_renamings,
    metavar="THEIRS=OURS",
    help="Match a system. Repeatable.",
)
source_options = options(
    click.argument("dataset"),
    click.argument("source", type=FILE),
    click.option("--campaign", default="imported", show_default=True, help="The name to file them under."),
    click.option("--system", help="Whose outputs were judged, where the file does not say."),
    rename_option,
    columns_option,
)
campaign_option = click.option("--campaign", help="Only this campaign; `casual` is work outside any.")
criteria_option = click.option(
    "--criteria", multiple=True, callback=comma_separated, metavar="NAMES", help="[default: all]"
)
analysis_options = options(on_dataset, systems_option, prints_table)


def _one_each(columns: dict[str, list[str]]) -> dict[str, str | None]:
    return {role: names[-1] if names else None for role, names in columns.items()}


@command("add-ratings")
@source_options
@criteria_option
def add_ratings(dataset: str, columns: dict[str, list[str]], **settings: Any) -> None:
    """Import people's ratings. Each criterion becomes a metric."""
    say(f"Added {open_store()[dataset].add_ratings(columns=_one_each(columns), **settings):,} ratings.")


@command("add-tags")
@source_options
def add_tags(dataset: str, columns: dict[str, list[str]], **settings: Any) -> None:
    """Import error tags or spans."""
    say(f"Added {open_store()[dataset].add_tags(columns=_one_each(columns), **settings):,} tags.")


@command("export-judgements")
@click.argument("dataset")
@click.argument("target", type=FILE)
@click.option(
    "--factgenie", metavar="CAMPAIGN", help="Write this campaign, or `casual`, as a factgenie folder."
)
def export_judgements(dataset: str, target: Path, factgenie: str | None) -> None:
    """Save all tags, ratings and campaigns without loss, as .jsonl or .csv."""
    found = open_store()[dataset]
    if factgenie:
        found.export_factgenie(target, factgenie)
    else:
        found.export_judgements(target)
    say(f"Saved {target}.")


@command("import-judgements")
@click.argument("dataset")
@click.argument("source", type=FILE)
@click.option("--campaign", help="For a factgenie campaign: the name to file it under.")
@click.option("--split", metavar="DATASET/SPLIT", help="For a factgenie campaign that covers several.")
@rename_option
def import_judgements(dataset: str, source: Path, **settings: Any) -> None:
    """Import a file of export-judgements, or the folder of a factgenie campaign."""
    found = open_store()[dataset]
    if not source.is_dir() and any(settings.values()):
        raise click.UsageError("--campaign, --split and --rename are for the folder of a factgenie campaign.")
    added = found.import_factgenie(source, **settings) if source.is_dir() else found.import_judgements(source)
    say(f"Added {added:,} records.")


@command()
@analysis_options
@campaign_option
def ratings(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """People's single ratings."""
    return dataset.ratings(**arguments)


@command("tag-rates")
@analysis_options
@by_option
@campaign_option
def tag_rates(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """The share of outputs with each error type, weighted for how the sample was drawn."""
    return dataset.tag_rates(**arguments)


@command("mean-ratings")
@analysis_options
@criteria_option
@by_option
@seed_option
def mean_ratings(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """Mean ratings, with intervals that resample inputs."""
    return dataset.rating_means(**arguments)


@command()
@analysis_options
@criteria_option
@click.option(
    "--factors", multiple=True, callback=comma_separated, help="[default: system,category,size,annotator]"
)
def anova(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """One-way ANOVAs of ratings, as in WebNLG 2023."""
    return dataset.anova(**arguments)


@command()
@analysis_options
@criteria_option
@click.option("--factor", default="system", show_default=True)
@click.option("--pairs", is_flag=True, help="List each comparison in place of the letters.")
def tukey(dataset: "Dataset", pairs: bool, **arguments: Any) -> "DataFrame":
    """Tukey's HSD of ratings, with letters for homogeneous subsets."""
    return (dataset.tukey_pairs if pairs else dataset.tukey)(**arguments)


@command()
@analysis_options
@metrics_option
@click.option("--level", type=click.Choice(["output", "system"]), default="output", show_default=True)
@click.option("--kind", type=click.Choice(["pearson", "spearman"]), default="pearson", show_default=True)
@click.option("--pairs", is_flag=True, help="List each pair, with n and its interval, in place of a matrix.")
def correlations(dataset: "Dataset", pairs: bool, **arguments: Any) -> "DataFrame":
    """Correlations among metrics and rating criteria. Without --metrics, every criterion is among them."""
    return (dataset.correlations if pairs else dataset.correlation_matrix)(**arguments)


@command()
@analysis_options
@campaign_option
@click.option(
    "--per",
    type=click.Choice(["measure", "pair", "span", "disagreement"]),
    default="measure",
    show_default=True,
    help="What a row is.",
)
def agreement(dataset: "Dataset", per: str, **arguments: Any) -> "DataFrame":
    """Agreement between annotators: Fleiss' and Cohen's kappa, Krippendorff's alpha, span F1."""
    tables = {
        "measure": dataset.agreement,
        "pair": dataset.pairwise_agreement,
        "span": dataset.span_agreement,
        "disagreement": dataset.disagreements,
    }
    return tables[per](**arguments)


@command("flag-accuracy")
@analysis_options
@campaign_option
@method_option
def flag_accuracy(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """Precision and recall of the flags against people's tags."""
    return dataset.flag_accuracy(**arguments)


@command("corrected-rates")
@analysis_options
@click.argument("campaign")
@method_option
def corrected_rates(dataset: "Dataset", **arguments: Any) -> "DataFrame":
    """Corpus error rates: the flags, corrected by a campaign's tags."""
    return dataset.corrected_rates(**arguments)
