"""An estimator as a metric."""

from collections.abc import Sequence

from workbench.metrics.arithmetic import countable, mean_of
from workbench.quality.estimator import Estimator
from workbench.records import Case
from workbench.scorer import Measurements, Metric, Scorer
from workbench.store.database import Database


class EstimatorScorer(Scorer):
    needs = ("triples",)
    width = 2
    batch_size = 128

    def __init__(
        self, estimator: Estimator, caveat: str | None = None, database: Database | None = None
    ) -> None:
        self.estimator, self.caveat, self._database = estimator, caveat, database
        self.models = estimator.pretrained.models if estimator.pretrained else ()

    def __getstate__(self) -> dict[str, object]:
        """A cluster's workers never touch the store."""
        return super().__getstate__() | {"_database": None}

    @property
    def key(self) -> str:
        return f"estimator|sha256:{self.estimator.id[:16]}|features:{self.estimator.about['features']}"

    def measure(self, cases: Sequence[Case]) -> Measurements:
        items = [(case.input.triples, text) for case in cases for text in case.texts]
        return countable(self.estimator.predict(items, self._database), self.width)


def estimator_metric(
    estimator: Estimator, caveat: str | None = None, database: Database | None = None
) -> Metric:
    scorer = EstimatorScorer(estimator, caveat, database)
    return Metric(estimator.metric, f"Estimated {estimator.name}", scorer, mean_of(0), decimals=3)
