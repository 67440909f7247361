"""A tidy table laid out as a paper would print it, whatever the markup."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from workbench.analysis.significance import LEVEL

_P_COLUMNS = ("p", "p_adjusted")
_BRACKETS = "Brackets hold 95% intervals."


@dataclass(frozen=True)
class Cell:
    text: str
    best: bool = False
    # Significance: stars, or group letters.
    mark: str = ""
    # The interval.
    aside: str = ""


@dataclass(frozen=True)
class PaperTable:
    header: list[str]
    rows: list[list[Cell]]
    numeric: list[bool]
    notes: list[str]


@dataclass(frozen=True)
class MetricStyle:
    label: str
    higher_is_better: bool | None
    decimals: int

    @property
    def heading(self) -> str:
        return self.label + {True: " ↑", False: " ↓", None: ""}[self.higher_is_better]


def style_of(table: pd.DataFrame, metric: str) -> MetricStyle:
    """From the `metrics` attribute, which result tables keep when they are filtered or sorted."""
    return MetricStyle(
        **table.attrs.get("metrics", {}).get(
            metric, {"label": metric, "higher_is_better": None, "decimals": 3}
        )
    )


def number(value: Any, decimals: int, signed: bool = False) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:{'+' if signed else ''}z.{decimals}f}".replace("-", "−")


def interval(low: Any, high: Any, decimals: int) -> str:
    return "" if pd.isna(low) else f"[{number(low, decimals)}, {number(high, decimals)}]"


def p_value(p: Any) -> str:
    return "<0.001" if p < 0.001 else number(p, 3)


def stars(p: float) -> str:
    return "*" * sum(p < level for level in (LEVEL, 0.01, 0.001))


def slice_columns(table: pd.DataFrame) -> list[str]:
    """What a table of scores or differences is broken down by."""
    return [name for name in table.columns[: list(table.columns).index("metric")] if name != "system"]


def paper_table(table: pd.DataFrame) -> PaperTable:
    has_scores = {"system", "metric", "n", "score", "low", "high", "signature"} <= set(table.columns)
    # Tables that were put together may hold several scores for one cell.
    if has_scores and len(table) and not table.duplicated(["system", "metric", *slice_columns(table)]).any():
        return _score_table(table)
    # An interval joins the estimate that stands before it.
    triples = zip(table.columns, table.columns[1:], table.columns[2:], strict=False)
    estimate = next((name for name, *ends in triples if ends == ["low", "high"]), None)
    if estimate and not all(map(pd.api.types.is_float_dtype, table[[estimate, "low", "high"]].dtypes)):
        estimate = None
    shown = table.drop(columns=["low", "high"] if estimate else [])
    numeric = [
        pd.api.types.is_numeric_dtype(kind) and not pd.api.types.is_bool_dtype(kind) for kind in shown.dtypes
    ]
    rows = [[_plain_cell(table, row, name, estimate) for name in shown] for row in table.to_dict("records")]
    notes = [*table.attrs.get("notes", []), *([_BRACKETS] if estimate and table["low"].notna().any() else [])]
    if "p_adjusted" in table:
        notes.append("Adjusted p: * below 0.05, ** below 0.01, *** below 0.001.")
    return PaperTable([str(name) for name in shown], rows, numeric, [*notes, *table.attrs.get("caption", [])])


def _plain_cell(table: pd.DataFrame, row: dict[Any, Any], name: Any, estimate: str | None) -> Cell:
    value = row[name]
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return Cell("–")
    if name in _P_COLUMNS and isinstance(value, float):
        return Cell(p_value(value), mark=stars(value) if name == "p_adjusted" else "")
    if isinstance(value, float):
        places = style_of(table, row["metric"]).decimals if "metric" in row else 3
        return Cell(
            number(value, places), aside=interval(row["low"], row["high"], places) if name == estimate else ""
        )
    if name == "metric":
        return Cell(style_of(table, str(value)).heading)
    if isinstance(value, pd.Timestamp):
        return Cell(f"{value:%Y-%m-%d %H:%M}")
    return Cell(str(value))


def _score_table(table: pd.DataFrame) -> PaperTable:
    """One row for each slice and system, and one column for each metric, with the slice's best marked."""
    by = slice_columns(table)
    styles = {metric: style_of(table, metric) for metric in table["metric"].unique()}
    remarks = ["note"] if "note" in table else []
    rows = []
    for labels, part in table.groupby(by, sort=False, dropna=False) if by else [((), table)]:
        best = {
            metric: _best(scores["score"], styles[str(metric)]) for metric, scores in part.groupby("metric")
        }
        for system, own in part.groupby("system", sort=False):
            records = {record["metric"]: record for record in own.to_dict("records")}
            counts = list(dict.fromkeys(own["n"])) if own["n"].nunique() == 1 else list(own["n"])
            cells = [Cell(str(label)) for label in (*labels, system)] + [Cell("/".join(map(str, counts)))]
            cells += [
                _score_cell(records.get(metric), style, best.get(metric)) for metric, style in styles.items()
            ]
            rows.append(cells + [Cell(own[name].iloc[0]) for name in remarks])
    notes = [_BRACKETS] if table["low"].notna().any() else []
    if "group" in table:
        notes.append("Systems that share a letter cannot be told apart (paired randomisation, Holm, 5%).")
    for metric, signatures in table.groupby("metric", sort=False)["signature"]:
        notes.append(f"{styles[str(metric)].label}: {'; '.join(signatures.unique())}")
    header = [*by, "system", "n", *(style.heading for style in styles.values()), *remarks]
    numeric = [False] * (len(by) + 1) + [True] * (len(styles) + 1) + [False] * len(remarks)
    return PaperTable(
        header, rows, numeric, [*table.attrs.get("notes", []), *notes, *table.attrs.get("caption", [])]
    )


def _best(scores: pd.Series, style: MetricStyle) -> float | None:
    if style.higher_is_better is None or scores.count() < 2:
        return None
    return scores.max() if style.higher_is_better else scores.min()


def _score_cell(record: dict[Any, Any] | None, style: MetricStyle, best: float | None) -> Cell:
    if record is None or pd.isna(record["score"]):
        return Cell("–")
    group = record["group"] if isinstance(record.get("group"), str) else ""
    aside = interval(record["low"], record["high"], style.decimals)
    return Cell(number(record["score"], style.decimals), record["score"] == best, group, aside)
