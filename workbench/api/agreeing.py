"""How far annotators agree, and where they do not."""

from typing import Unpack

import pandas as pd

from workbench.analysis import agreement
from workbench.analysis.agreement import UNIT
from workbench.analysis.intervals import bootstrap_interval
from workbench.analysis.weighted import weighted_mean
from workbench.annotation.taxonomies import ANY_ERROR
from workbench.annotation.work import MAIN, OUTPUT, SETTLED, is_among
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.judging import Judging

_COLUMNS = [*OUTPUT, "position", "stage", "annotator", "measure", "kind", "score"]
PLACES = "places tagged"


class Agreeing(Judging):
    @property
    def shared_campaigns(self) -> list[str]:
        """The campaigns in which two people have judged one output."""
        work = self._work()
        who = pd.concat(
            [
                table.loc[table["stage"] == MAIN, [*OUTPUT, "annotator"]]
                for table in (work.reviews, work.ratings)
            ]
        ).drop_duplicates()
        return list(who.loc[who.duplicated(OUTPUT), "campaign"].unique())

    def agreement(
        self,
        campaign: str | None = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """campaign, measure, n, annotators, observed, fleiss, cohen, alpha, low, high, level.

        One row for each criterion, and for whether an output has each error type. Settlements do not count.
        """
        selection, table = self._originals(campaign, where, systems, options)
        rows = [
            {"campaign": name, "measure": measure, **agreement.agreement(own, resampling(options))}
            for (name, measure), own in table.groupby(["campaign", "measure"], sort=False)
        ]
        columns = "campaign measure n annotators observed fleiss cohen alpha low high level".split()
        selection.notes.append(
            "n counts the outputs that two or more people judged. Cohen's kappa is the mean over pairs; the interval "
            "is alpha's, resampling inputs. Kappa is left out for sliders, and all three where no judgement differs "
            "from any other."
        )
        return selection.finish(pd.DataFrame([row for row in rows if row["n"]], columns=columns))

    def pairwise_agreement(
        self,
        campaign: str | None = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """Cohen's kappa for each pair of annotators: campaign, measure, a, b, n, kappa."""
        selection, table = self._originals(campaign, where, systems, options)
        rows = [
            (*names, *pair)
            for names, own in table.groupby(["campaign", "measure"], sort=False)
            if agreement.is_categorical(own)
            for pair in agreement.cohen_kappas(agreement.reliability_matrix(own))
        ]
        return selection.finish(pd.DataFrame(rows, columns=["campaign", "measure", "a", "b", "n", "kappa"]))

    def span_agreement(
        self,
        campaign: str | None = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """F1 between annotators on the characters, or facts, they tag: campaign, type, target, n, f1, low, high."""
        work = self._work()
        reviews = self._of_campaign(work, work.reviews[work.reviews["stage"] == MAIN], campaign)
        selection, reviews = self._within(reviews, where, systems, options)
        rows = []
        for name, own in reviews.groupby("campaign", sort=False):
            tags = work.tags[(work.tags["campaign"] == name) & (work.tags["stage"] == MAIN)]
            overlaps = agreement.span_overlaps(own, tags).fillna({"type": ANY_ERROR})
            for labels, part in overlaps.groupby(["type", "target"], sort=False):
                sums = part.groupby("input_id")[["shared", "marked"]].sum().to_numpy(dtype=float)
                low, high = bootstrap_interval(weighted_mean, sums[:, None], resampling(options))
                count = len(part.drop_duplicates(UNIT))
                rows.append((name, *labels, count, float(weighted_mean(sums.sum(axis=0))), low[0], high[0]))
        selection.notes.append(
            f"n counts the outputs where someone tagged such a place. {ANY_ERROR} ignores the type."
        )
        return selection.finish(
            pd.DataFrame(rows, columns=["campaign", "type", "target", "n", "f1", "low", "high"])
        )

    def disagreements(
        self,
        campaign: str | None = None,
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> pd.DataFrame:
        """campaign, system, input_id, measure, judgements (each annotator's), settled."""
        selection, table = self._disagreements(campaign, where, systems, options)
        return selection.finish(table[["campaign", "system", "input_id", "measure", "judgements", "settled"]])

    def _originals(
        self, campaign: str | None, where: Where, systems: Names, options: Options
    ) -> tuple[Selection, pd.DataFrame]:
        work = self._work()
        table = pd.concat(
            [work.ratings.assign(measure=work.ratings["criterion"])[_COLUMNS], work.verdicts[_COLUMNS]]
        )
        return self._within(
            self._of_campaign(work, table[table["stage"] == MAIN], campaign), where, systems, options
        )

    def _disagreements(
        self, campaign: str | None, where: Where, systems: Names, options: Options
    ) -> tuple[Selection, pd.DataFrame]:
        selection, table = self._originals(campaign, where, systems, options)
        work, keys = self._work(), [*OUTPUT, "measure", "kind"]
        scored = table[table["measure"] != ANY_ERROR].dropna(subset="score")
        scored = scored[scored.groupby(keys)["score"].transform("nunique") > 1]
        shown = [scored.assign(judgement=[f"{score:g}" for score in scored["score"]])]
        # People who find the same types may still find them in different places.
        reviews = table[table["measure"] == ANY_ERROR]
        reviews = reviews[reviews.duplicated(OUTPUT, keep=False)].assign(measure=PLACES)
        places = _places(work.tags[work.tags["stage"] == MAIN])
        own = reviews[[*OUTPUT, "annotator"]].itertuples(index=False, name=None)
        reviews["judgement"] = [places.get(key, "none") for key in own]
        shown.append(reviews[reviews.groupby(keys)["judgement"].transform("nunique") > 1])
        both = pd.concat(shown).astype({"judgement": "str"})
        both["judgements"] = both["annotator"] + ": " + both["judgement"]
        found = both.groupby(keys, sort=False)["judgements"].agg("; ".join).reset_index()
        settled = work.reviews[work.reviews["stage"] == SETTLED]
        return selection, found.assign(settled=is_among(found, settled, OUTPUT))


def _places(tags: pd.DataFrame) -> dict[tuple[object, ...], str]:
    places: dict[tuple[object, ...], set[str]] = {}
    for tag in tags.to_dict("records"):
        where = [f"fact {tag['fact']}"] if pd.notna(tag["fact"]) else []
        where += [f"{tag['start']}-{tag['end']}"] if pd.notna(tag["start"]) else []
        places.setdefault(tuple(tag[name] for name in [*OUTPUT, "annotator"]), set()).add(
            " ".join([tag["type"], *where])
        )
    return {key: ", ".join(sorted(found)) for key, found in places.items()}
