"""From judgements to models, with the cross-validation that says how good they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask, Positions
from workbench.quality import learning, validation
from workbench.quality.embedding import Progress, quietly
from workbench.quality.features import raw_blocks
from workbench.quality.judgements import Judgements
from workbench.quality.learning import Fitted
from workbench.quality.pretrained import Pretrained
from workbench.quality.synthetic import Augmented, augment
from workbench.scorer import Floats
from workbench.store.database import Database


@dataclass(frozen=True)
class CrossValidated:
    # One for each fold, fitted without it.
    models: list[Fitted]
    # Each judged item's fold, and its score from that fold's model.
    folds: Positions
    scores: Floats
    quality: pd.DataFrame


class Trainer:
    """Holds the features of the judged texts, and of damaged versions of them."""

    def __init__(
        self,
        judgements: Judgements,
        pretrained: Pretrained | None,
        *,
        synthetic: bool = True,
        seed: int = 0,
        database: Database | None = None,
        progress: Progress = quietly,
    ) -> None:
        made = augment(judgements, seed) if synthetic else Augmented(judgements, np.empty((0, 2), np.intp))
        self.judgements, self._synthetic = made.judgements, made.pairs
        self._real = len(judgements.items)
        self._seed, self._progress = seed, progress
        items = self.judgements.items
        readings = pretrained.for_training(items, database, progress) if pretrained else None
        self._features = raw_blocks(items, readings, progress)

    def fit(self, kept: Mask) -> tuple[Fitted, dict[str, Floats]]:
        """The model of these items' judgements, and all items' scores from it and from the baselines."""
        judgements = self.judgements.among(kept)
        model = learning.fit(self._features, judgements, self._synthetic, self._seed)
        return model, {
            validation.ESTIMATOR: learning.predict(model.arrays, self._features),
            **validation.baselines(judgements),
        }

    def cross_validate(self, count: int) -> CrossValidated:
        folds = self.judgements.folds(count, self._seed)
        models = []
        pooled: dict[str, Floats] = {}
        for fold in range(count):
            self._progress("Fitting the folds", fold, count)
            model, scores = self.fit(folds != fold)
            models.append(model)
            pooled = {name: np.where(folds == fold, own, pooled.get(name, 0)) for name, own in scores.items()}
        quality = validation.agreement(self.judgements, pooled, self._seed)
        return CrossValidated(
            models, folds[: self._real], pooled[validation.ESTIMATOR][: self._real], quality
        )
