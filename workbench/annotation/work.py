"""What people have judged in a dataset, held in memory until the store has more."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask
from workbench.annotation import taxonomies
from workbench.annotation.taxonomies import ANY_ERROR, ErrorType
from workbench.store import people
from workbench.store.keys import content_key
from workbench.study import ABSENT, Study

# Work outside any campaign is filed under these names.
CASUAL, FLAG_REVIEW, IMPORTED = "casual", "flag-review", "imported"
TRAINING, MAIN, SETTLED = "training", "main", "settled"
FLAGS = ("omission", "hallucination")

OUTPUT = ["campaign", "system", "input_id", "text_key"]
WHOSE = ("campaign", "stage", "annotator", "system", "input_id")
REVIEW = [*OUTPUT, "stage", "annotator"]
Result = TypeVar("Result")


def error_types(study: Study) -> list[ErrorType]:
    return study.setting("taxonomy", taxonomies.built_in("faithfulness"))


class Work:
    """`ratings` and `verdicts` share a shape: one `score` for each output, annotator and `measure`."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._sizes = people.sizes(study.database)
        self._cache: dict[str, tuple[list[int], Any]] = study.remember("people", dict)

    def kept(self, name: str, tables: list[str], build: Callable[[], Result]) -> Result:
        """Builds it again only once one of these tables has grown."""
        version = [self._sizes[table] for table in tables]
        known = self._cache.get(name)
        if known is None or known[0] != version:
            known = self._cache[name] = (version, build())
        return known[1]

    def has(self, table: str) -> bool:
        return self._sizes[table] > 0

    @property
    def marks(self) -> pd.DataFrame:
        """Tags of every kind."""
        whole = {"fact": "Int64", "start": "Int64", "end": "Int64"}
        return self.kept("marks", ["tag"], lambda: self._placed("tag").astype(whole))

    @property
    def tags(self) -> pd.DataFrame:
        marks = self.marks
        return self.kept(
            "tags", ["tag"], lambda: marks[(marks["kind"] == "error") & (marks["stage"] != TRAINING)]
        )

    @property
    def assignments(self) -> pd.DataFrame:
        return self.kept("assignments", ["assignment"], lambda: self._placed("assignment"))

    @property
    def designs(self) -> dict[str, dict[str, Any]]:
        """Each campaign's design, with its `id` and `time`."""

        def read() -> dict[str, dict[str, Any]]:
            rows = people.standing(self.study.database, "campaign", self.study.row.name).to_dict("records")
            return {
                r["campaign"]: {**json.loads(r["design"]), "id": r["id"], "time": r["time"]} for r in rows
            }

        return self.kept("designs", ["campaign"], read)

    def is_sample(self, campaign: str) -> bool:
        return bool(self.designs.get(campaign, {}).get("sample"))

    @property
    def ratings(self) -> pd.DataFrame:
        """Without those of a settlement that is not finished."""
        ratings = self.kept("ratings", ["rating"], self._ratings)
        settling = self.kept("settling", ["rating"], lambda: ratings[ratings["stage"] == SETTLED])
        if settling.empty:
            return ratings
        is_open = ~is_among(settling, self.reviews, REVIEW)
        return ratings.drop(settling.index[is_open])

    @property
    def reviews(self) -> pd.DataFrame:
        """One row for each output that an annotator has finished, with the `types` that they found."""
        return self.kept("reviews", ["tag"], self._reviews)

    @property
    def verdicts(self) -> pd.DataFrame:
        """For each review, 1 or 0 for each type that its campaign offers, and for any error."""
        return self.kept("verdicts", ["tag", "campaign"], self._verdicts)

    def offered(self, campaign: str) -> list[str]:
        """The error types that a campaign's annotators look for."""
        everything = [each["type"] for each in error_types(self.study)]
        return self.designs.get(campaign, {}).get("types", everything)

    def per_output(self, judgements: pd.DataFrame) -> pd.DataFrame:
        """Each output's mean `score` for each measure, or the settled one, and its sampling `weight`."""
        keys = [*OUTPUT, "measure"]
        counted = final(judgements, keys)
        outputs = counted.groupby(keys, sort=False, as_index=False).agg(
            score=("score", "mean"),
            judgements=("score", "size"),
            position=("position", "first"),
            stale=("stale", "first"),
            kind=("kind", "first"),
        )
        drawn = self.assignments[self.assignments["stage"] == MAIN].drop_duplicates(OUTPUT)
        outputs = outputs.merge(drawn[[*OUTPUT, "probability"]], how="left", on=OUTPUT)
        return outputs.assign(weight=1 / outputs["probability"].astype(float).fillna(1.0))

    def _placed(self, name: str) -> pd.DataFrame:
        """A table with each row's `position` (-1 if its input is gone) and whether it is `stale`."""
        study = self.study
        table = people.standing(study.database, name, study.row.name)
        positions = pd.Index(study.fields.table["input_id"]).get_indexer(pd.Index(table["input_id"]))
        distinct, inverse = np.unique(positions, return_inverse=True)
        facts = np.array(
            [content_key(study.inputs[position].triples) for position in distinct], dtype=np.int64
        )
        texts = np.full(len(table), ABSENT, dtype=np.int64)
        known = {*study.systems, *study.built_in_systems}
        for system, rows in table.groupby("system").indices.items():
            if system in known:
                texts[rows] = study.text_keys([str(system)])[0, positions[rows]]
        current = (positions >= 0) & (texts == table["text_key"]) & (facts[inverse] == table["facts_key"])
        return table.assign(position=positions, stale=~current, time=table["time"].dt.tz_localize("UTC"))

    def _ratings(self) -> pd.DataFrame:
        from workbench.metrics import metric_names

        table = self._placed("rating")
        table["score"] = table["value"]
        relative = table[table["kind"] == "relative"]
        if len(relative):
            rivals = relative.groupby(["campaign", "criterion", "input_id", "annotator", "comparison"])[
                "value"
            ]
            table.loc[relative.index, "score"] = (rivals.rank() - 1) / (rivals.transform("size") - 1)
        # Two campaigns' scales may differ, so their ratings are never pooled.
        taken = set(metric_names())
        names = table[["campaign", "criterion"]].drop_duplicates()
        measures = []
        for campaign, criterion in names.itertuples(index=False):
            measures.append(f"{campaign}:{criterion}" if criterion in taken else criterion)
            taken.add(criterion)
        return table.merge(names.assign(measure=pd.array(measures, dtype="str")), how="left")

    def _reviews(self) -> pd.DataFrame:
        marks = self.marks
        errors = marks[marks["kind"] == "error"]
        # In a campaign, an output counts only once its annotator says that they have finished it.
        done = pd.concat(
            [
                marks[marks["kind"] == "reviewed"],
                errors[(errors["campaign"] == CASUAL) & (errors["stage"] == MAIN)],
            ]
        )
        done = done[done["campaign"] != FLAG_REVIEW].drop_duplicates(REVIEW)
        found: dict[tuple[Any, ...], list[tuple[str, bool]]] = {}
        for *key, name, on_fact in zip(
            *(errors[column].tolist() for column in [*REVIEW, "type"]), errors["fact"].notna(), strict=True
        ):
            found.setdefault(tuple(key), []).append((name, on_fact))
        tags = [found.get(key, []) for key in zip(*(done[column].tolist() for column in REVIEW), strict=True)]
        meanings = {each["type"]: each["counts_as"] for each in error_types(self.study)}
        shown = [set().union(*(_shows(meanings.get(name), on_fact) for name, on_fact in own)) for own in tags]
        return done[[*REVIEW, "position", "stale", "time", "text"]].assign(
            types=pd.Series([sorted({name for name, _ in own}) for own in tags], done.index, dtype=object),
            **{name: np.array([name in each for each in shown], dtype=bool) for name in ("error", *FLAGS)},
        )

    def _verdicts(self) -> pd.DataFrame:
        columns = [*REVIEW, "position", "stale"]
        parts = [self.reviews[columns].head(0).assign(measure=pd.array([], dtype="str"), score=0.0)]
        for campaign, reviews in self.reviews.groupby("campaign", sort=False):
            if offered := self.offered(str(campaign)):
                parts.append(reviews[columns].assign(measure=ANY_ERROR, score=reviews["error"].astype(float)))
            for name in offered:
                scores = [float(name in types) for types in reviews["types"]]
                parts.append(reviews[columns].assign(measure=name, score=scores))
        return pd.concat(parts, ignore_index=True).assign(kind="tag")


def _shows(counts_as: str | None, on_fact: bool) -> set[str]:
    """A hallucination that is pinned on a fact distorts it, so that the fact is not correctly said."""
    if counts_as == "both" or (counts_as == "hallucination" and on_fact):
        return {"error", *FLAGS}
    return set() if counts_as == "data" else {"error", counts_as or "error"}


def is_among(table: pd.DataFrame, others: pd.DataFrame, keys: list[str]) -> Mask:
    """Which rows agree with one of the others in all these columns."""
    return pd.MultiIndex.from_frame(table[keys]).isin(pd.MultiIndex.from_frame(others[keys]))


def final(judgements: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Without the training round, and with the latest settlement in place of what it settles."""
    judgements = judgements[(judgements["stage"] != TRAINING) & judgements["score"].notna()]
    settled = judgements[judgements["stage"] == SETTLED].drop_duplicates(keys, keep="last")
    if settled.empty:
        return judgements
    overruled = is_among(judgements, settled, keys)
    return pd.concat([judgements[~overruled], settled]).sort_index()
