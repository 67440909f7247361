"""Agreement between annotators. Judgements have the columns of `UNIT`, and annotator, measure, kind and score."""

from collections import defaultdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.intervals import Resampling, bootstrap_interval
from workbench.scorer import Floats

UNIT = ["system", "input_id", "text_key"]
GOOD_KAPPA = 0.7
# Kappa counts exact matches, which says nothing about a slider.
_MOST_CATEGORIES = 11
_LEVELS: dict[str, Any] = {"tag": "nominal", "yes-no": "nominal", "label": "nominal", "scale": "ordinal"}


def reliability_matrix(judgements: pd.DataFrame) -> pd.DataFrame:
    """Outputs by annotators, for the outputs that at least two judged. Of two judgements by one, the first counts."""
    once = judgements.dropna(subset="score").drop_duplicates([*UNIT, "annotator"])
    matrix = once.pivot(index=UNIT, columns="annotator", values="score")
    return matrix[matrix.count(axis=1) > 1].dropna(axis=1, how="all")


def _value_counts(values: Floats) -> tuple[Floats, Floats]:
    """The distinct values, and how often each output got each."""
    rows = np.nonzero(~np.isnan(values))[0]
    domain, codes = np.unique(values[~np.isnan(values)], return_inverse=True)
    counts = np.zeros((len(values), len(domain)))
    np.add.at(counts, (rows, codes), 1)
    return domain, counts


def fleiss_kappa(values: Floats) -> float:
    """It needs equally many raters for each output, so it uses the outputs with the commonest number."""
    from statsmodels.stats.inter_rater import fleiss_kappa

    _, counts = _value_counts(values)
    raters = counts.sum(axis=1).astype(int)
    if not (raters > 1).any():
        return np.nan
    with np.errstate(invalid="ignore"):
        return float(fleiss_kappa(counts[raters == np.bincount(raters[raters > 1]).argmax()]))


def cohen_kappas(matrix: pd.DataFrame) -> list[tuple[str, str, int, float]]:
    """Each pair of annotators who share outputs, with their number and the kappa."""
    from statsmodels.stats.inter_rater import cohens_kappa

    values, pairs = matrix.to_numpy(), []
    known = ~np.isnan(values)
    for a, b in combinations(range(values.shape[1]), 2):
        if (shared := known[:, a] & known[:, b]).any():
            domain, codes = np.unique(values[shared][:, [a, b]], return_inverse=True)
            table = np.zeros((len(domain), len(domain)))
            np.add.at(table, tuple(codes.reshape(-1, 2).T), 1)
            with np.errstate(invalid="ignore", divide="ignore"):
                kappa = float(cohens_kappa(table, return_results=False))
            pairs.append((matrix.columns[a], matrix.columns[b], int(shared.sum()), kappa))
    return pairs


def is_categorical(judgements: pd.DataFrame) -> bool:
    return (
        judgements["kind"].iloc[0] not in ("slider", "relative")
        and judgements["score"].nunique() <= _MOST_CATEGORIES
    )


def agreement(judgements: pd.DataFrame, resampling: Resampling) -> dict[str, Any]:
    """n, annotators, observed, fleiss, cohen, alpha, low, high and level, for one measure."""
    import krippendorff

    matrix = reliability_matrix(judgements)
    values, level = matrix.to_numpy(), _LEVELS.get(judgements["kind"].iloc[0], "interval")
    row = {"n": len(matrix), "annotators": matrix.shape[1], "level": level}
    if matrix.empty:
        return row
    domain, counts = _value_counts(values)
    if is_categorical(judgements):
        raters = counts.sum(axis=1)
        pairs = [(n, kappa) for _, _, n, kappa in cohen_kappas(matrix) if not np.isnan(kappa)]
        row["observed"] = float(np.mean((counts * (counts - 1)).sum(axis=1) / (raters * (raters - 1))))
        row["fleiss"] = fleiss_kappa(values)
        row["cohen"] = sum(n * kappa for n, kappa in pairs) / sum(n for n, _ in pairs) if pairs else np.nan
    if len(domain) > 1:
        # The ordinal distance is the interval distance between mid-ranks.
        points = np.cumsum(counts.sum(axis=0)) - counts.sum(axis=0) / 2 if level == "ordinal" else domain
        sums = _alpha_sums(counts, points, matrix.index.get_level_values("input_id"))
        # The package holds a table of values by values for every output, which only a few values allow.
        if counts.size * len(domain) <= 2e7:
            alpha = krippendorff.alpha(
                value_counts=counts.astype(int), value_domain=domain, level_of_measurement=level
            )
        else:
            alpha = float(_alpha(sums.sum(axis=0)))
        low, high = bootstrap_interval(_alpha, sums[:, None], resampling)
        row |= {"alpha": float(alpha), "low": float(low[0]), "high": float(high[0])}
    return row


def _alpha_sums(counts: Floats, points: Floats, input_ids: pd.Index) -> Floats:
    """For each input: the number of values, their sum, their squares' sum, and the disagreement within outputs."""
    raters, total, squares = counts.sum(axis=1), counts @ points, counts @ points**2
    within = (raters * squares - total**2) / (raters - 1)
    return (
        pd.DataFrame(np.column_stack([raters, total, squares, within]))
        .groupby(input_ids.to_numpy())
        .sum()
        .to_numpy()
    )


def _alpha(sums: Floats) -> Floats:
    n, total, squares, within = np.moveaxis(sums, -1, 0)
    with np.errstate(invalid="ignore", divide="ignore"):
        return 1 - (n - 1) * within / (n * squares - total**2)


def training_table(judgements: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for measure, own in judgements.groupby("measure", sort=False):
        matrix = reliability_matrix(own)
        if matrix.empty or not is_categorical(own):
            continue
        kappa = fleiss_kappa(matrix.to_numpy())
        for annotator in matrix.columns:
            without = fleiss_kappa(matrix.drop(columns=annotator).to_numpy())
            verdict = _training_verdict(kappa, without, matrix.drop(columns=annotator))
            rows.append((measure, annotator, int(matrix[annotator].count()), kappa, without, verdict))
    return pd.DataFrame(rows, columns=["measure", "annotator", "n", "kappa", "kappa_without", "verdict"])


def _training_verdict(kappa: float, without: float, others: pd.DataFrame) -> str:
    if np.isnan(kappa):
        return "no variation"
    if kappa >= GOOD_KAPPA:
        return "agrees"
    # Others who always give the same answer agree fully, though they have no kappa.
    if without >= GOOD_KAPPA or (others.shape[1] > 1 and np.isnan(without)):
        return f"brings kappa below {GOOD_KAPPA}"
    return f"kappa is below {GOOD_KAPPA}"


def marked_units(tags: pd.DataFrame) -> dict[tuple[Any, ...], dict[str, set[object]]]:
    """By output and annotator, then by type: the characters (not spaces) and the facts that are tagged."""
    marked: dict[tuple[Any, ...], dict[str, set[object]]] = defaultdict(lambda: defaultdict(set))
    for tag in tags.to_dict("records"):
        units = marked[*(tag[name] for name in UNIT), tag["annotator"]][tag["type"]]
        if pd.notna(tag["start"]):
            units.update(at for at in range(tag["start"], tag["end"]) if not tag["text"][at].isspace())
        if pd.notna(tag["fact"]):
            units.add(f"fact {tag['fact']}")
    return marked


def span_overlaps(reviews: pd.DataFrame, tags: pd.DataFrame) -> pd.DataFrame:
    """For each output, pair of its annotators, type (None for any) and target: the units that both and each marked."""
    marked, rows = marked_units(tags), []
    for output, annotators in reviews.groupby(UNIT, sort=False)["annotator"]:
        for a, b in combinations(annotators, 2):
            first, second = marked[*output, a], marked[*output, b]
            pairs = {name: (first[name], second[name]) for name in sorted({*first, *second})}
            everything = tuple(set().union(*each.values()) for each in (first, second))
            for name, (own, other) in [(None, everything), *pairs.items()]:
                for target, kind in (("characters", int), ("facts", str)):
                    x, y = ({unit for unit in each if isinstance(unit, kind)} for each in (own, other))
                    if x or y:
                        rows.append((*output, name, target, 2 * len(x & y), len(x) + len(y)))
    return pd.DataFrame(rows, columns=[*UNIT, "type", "target", "shared", "marked"])
