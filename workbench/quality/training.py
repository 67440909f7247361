"""From judgements to a model, with the cross-validation that says how good it is."""

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask
from workbench.quality import learning, validation
from workbench.quality.embedding import Progress, embed
from workbench.quality.features import raw_blocks
from workbench.quality.judgements import Judgements
from workbench.quality.learning import Fitted
from workbench.quality.synthetic import Augmented, augment
from workbench.scorer import Floats
from workbench.store.database import Database


class Trainer:
    """Holds the features of the judged texts, and of damaged versions of them."""

    def __init__(
        self,
        judgements: Judgements,
        *,
        pretrained: bool = True,
        synthetic: bool = True,
        seed: int = 0,
        database: Database | None = None,
        progress: Progress = lambda *_: None,
    ) -> None:
        made = augment(judgements, seed) if synthetic else Augmented(judgements, np.empty((0, 2), dtype=np.intp))
        self.judgements, self._synthetic = made.judgements, made.pairs
        self._seed, self._progress = seed, progress
        items = self.judgements.items
        embeddings = embed([text for _, text in items], database, progress) if pretrained else None
        progress("Aligning facts", 0, 1)
        self.features = raw_blocks(items, embeddings)

    def fit(self, kept: Mask | None = None) -> Fitted:
        """On the judgements of these items, or of all."""
        judgements = self.judgements if kept is None else self.judgements.among(kept)
        return learning.fit(self.features, judgements, self._synthetic, self._seed)

    def held_out(self, kept: Mask) -> tuple[dict[str, Floats], bool]:
        """All items' scores from the model and the baselines fitted on some, and whether synthetic errors helped."""
        model = self.fit(kept)
        scores = {validation.ESTIMATOR: model.predict(self.features)}
        return scores | validation.baselines(self.judgements.among(kept)), model.uses_synthetic

    def cross_validate(self, count: int) -> tuple[pd.DataFrame, int]:
        """Agreement with the held-out judgements of all folds, and the number in which synthetic errors helped."""
        folds = self.judgements.folds(count, self._seed)
        pooled: dict[str, Floats] = {}
        helped = 0
        for fold in range(count):
            self._progress("Cross-validating", fold, count)
            scores, helps = self.held_out(folds != fold)
            helped += helps
            pooled = {name: np.where(folds == fold, own, pooled.get(name, 0)) for name, own in scores.items()}
        return validation.agreement(self.judgements, pooled, self._seed), helped
