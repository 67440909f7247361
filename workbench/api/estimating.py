"""Training quality estimators on people's judgements, and using them as metrics."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import pandas as pd
from tqdm.auto import tqdm

from workbench.annotation.work import OUTPUT, final
from workbench.api.base import Names, Where, resampling, warn
from workbench.api.text_to_rdf import TextToRdf, other_task
from workbench.arguments import as_list, checked_name, is_whole_number
from workbench.errors import CoverageWarning, WorkbenchError, unknown
from workbench.intake import TEXT_TO_RDF
from workbench.metrics.arithmetic import countable
from workbench.quality.embedding import Progress
from workbench.quality.estimator import Estimator
from workbench.quality.judgements import from_table, result_keys
from workbench.quality.metric import EstimatorScorer, estimator_metric
from workbench.quality.pretrained import Pretrained
from workbench.quality.stored import keep, stored
from workbench.quality.training import Trainer
from workbench.scorer import Metric
from workbench.store import estimators, results
from workbench.store.keys import content_key
from workbench.study import Study

_MOST_FOLDS = 10


class Estimating(TextToRdf):
    def train_estimator(
        self,
        criteria: Names = None,
        where: Where = None,
        systems: Names = None,
        *,
        name: str | None = None,
        also: Mapping[str, Names] | None = None,
        folds: int = 5,
        seed: int = 0,
        pretrained: bool = True,
        synthetic: bool = True,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> Estimator:
        """Learns to score an output from its input alone, and stores that as the metric `estimated:<name>`.

        `criteria` are one of ratings, any of preferences, or both; the first is the default name. `also` maps
        other datasets to their criteria. `pretrained=False` needs no model. `synthetic` errors are kept only
        where they help.
        """
        if not is_whole_number(folds) or not 2 <= folds <= _MOST_FOLDS:
            raise WorkbenchError(f"Use 2 to {_MOST_FOLDS} folds, not {folds!r}.")
        seed = int(resampling({"seed": seed}).seed)
        also = also or {}
        if self.name in also:
            raise WorkbenchError("`also` is for other datasets. Name this one's criteria together.")
        others = {dataset: Estimating(self._database, dataset) for dataset in also}
        learnt_from = {self.name: self._criteria_to_learn(criteria)}
        learnt_from |= {dataset: other._criteria_to_learn(also[dataset]) for dataset, other in others.items()}
        name = checked_name("estimator", learnt_from[self.name][0] if name is None else name)
        if not replace:
            estimators.check_name_is_free(self._database, name)
        tables = [self._training_table(learnt_from[self.name], where, systems)]
        tables += [other._training_table(learnt_from[dataset]) for dataset, other in others.items()]
        judgements = from_table(pd.concat(tables))

        models = Pretrained(self.lang) if pretrained else None
        with _bar() as bar:
            trainer = Trainer(
                judgements,
                models,
                synthetic=synthetic,
                seed=seed,
                database=self._database,
                progress=progress or bar,
            )
            trained = trainer.cross_validate(folds)
        settings = {"pretrained": bool(pretrained), "synthetic": bool(synthetic), "seed": seed}
        counts = {"ratings": len(judgements.rated), "preferences": len(judgements.pairs)}
        about = {"learnt_from": learnt_from, "lang": self.lang, **counts, **settings}
        estimator = Estimator.of(name, judgements.items, trained, about)
        # Cross-validation has scored the judged outputs already.
        scorer = EstimatorScorer(estimator)
        keys, scores = result_keys(scorer, judgements.items), countable(trained.scores, scorer.width)
        with self._database.write():
            keep(self._database, estimator, replace=replace)
            results.save(self._database, scorer.key, *keys, scores)
        return estimator

    @property
    def learnable_criteria(self) -> dict[str, str]:
        """The criteria that an estimator can learn, each as "ratings" or "preferences"."""
        kinds = self._work().ratings.groupby("measure", sort=False)["kind"].first()
        return {
            str(name): "preferences" if kind == "relative" else "ratings"
            for name, kind in kinds.items()
            # A label, such as `missing`, does not say which way is better.
            if kind != "label"
        }

    def _criteria_to_learn(self, criteria: Names) -> list[str]:
        if self.task == TEXT_TO_RDF:
            raise other_task(self._study(), "Quality estimation")
        if not (learnable := self.learnable_criteria):
            raise WorkbenchError(f"The dataset '{self.name}' has no ratings or preferences to learn from.")
        names = list(dict.fromkeys(as_list(criteria)))
        if not names and len(learnable) > 1:
            raise WorkbenchError(f"Name the criterion to learn. Choose from: {', '.join(learnable)}.")
        if absent := [name for name in names if name not in learnable]:
            raise unknown("criterion of ratings or preferences", absent[0], learnable)
        return names or list(learnable)

    def _training_table(self, names: list[str], where: Where = None, systems: Names = None) -> pd.DataFrame:
        """These criteria's judgements, each with the text and the triples that were judged."""
        work = self._work()
        table = final(work.ratings[work.ratings["measure"].isin(names)], [*OUTPUT, "measure"])
        table = self._within(table, where, systems, {})[1]
        facts = {content_key(item.triples): item.triples for item in work.study.inputs if item.triples}
        # A judgement keeps its text, so one of an output that was replaced since can still be learnt from.
        usable = table[table["text"].notna() & table["facts_key"].isin(facts)]
        if lost := len(table) - len(usable):
            warn(
                f"{lost:,} judgements in {self.name} lack their text or their facts, and are left out.",
                CoverageWarning,
            )
        triples = pd.Series([facts[key] for key in usable["facts_key"]], usable.index, object)
        return usable.assign(dataset=self.name, triples=triples)

    def _own_metrics(self, study: Study) -> dict[str, Metric]:
        if study.row.task == TEXT_TO_RDF:
            return super()._own_metrics(study)
        estimated = {
            each.metric: study.remember((each.metric, each.id), partial(_as_metric, study, each))
            for each in stored(self._database).values()
        }
        return estimated | super()._own_metrics(study)


def _as_metric(study: Study, estimator: Estimator) -> Metric:
    caveat = None
    if estimator.lang != study.row.lang:
        caveat = f"learnt from texts in '{estimator.lang}', and these are in '{study.row.lang}'"
    elif not any(estimator.knows(item.triples) for item in study.inputs):
        caveat = f"learnt from other data ({', '.join(estimator.about['learnt_from'])})"
    warning = f"The estimator '{estimator.name}' {caveat}. Its cross-validated quality may not hold here."
    return estimator_metric(estimator, caveat and warning, study.database)


@contextmanager
def _bar() -> Iterator[Progress]:
    """A progress bar on standard error, from the first report on."""
    bars: dict[str, tqdm] = {}

    def report(step: str, done: int, total: int) -> None:
        if step not in bars:
            for bar in bars.values():
                bar.close()
            bars[step] = tqdm(total=total, desc=step, leave=False)
        bars[step].update(done - bars[step].n)

    try:
        yield report
    finally:
        for bar in bars.values():
            bar.close()
