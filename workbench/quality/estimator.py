"""A trained estimator. It is a safetensors file of numbers and JSON, so loading one runs no code."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import safetensors.numpy

from workbench.errors import WorkbenchError
from workbench.quality import validation
from workbench.quality.features import Arrays, raw_blocks
from workbench.quality.judgements import Item, input_key
from workbench.quality.learning import predict
from workbench.quality.pretrained import Pretrained, Readings
from workbench.quality.training import CrossValidated
from workbench.quality.version import PROBES, features_version
from workbench.saving import write_file
from workbench.scorer import Floats
from workbench.store.database import Database

PREFIX = "estimated:"
_FORMAT = "d2t-workbench estimator 1"


@dataclass(frozen=True)
class Estimator:
    """One model for each fold of its cross-validation.

    An input that it learnt from is scored by the model that never saw it, and any other by their mean.
    """

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def of(
        cls, name: str, items: Sequence[Item], trained: CrossValidated, about: dict[str, Any]
    ) -> "Estimator":
        folds = dict(zip((input_key(triples) for triples, _ in items), trained.folds, strict=True))
        about = about | {
            "format": _FORMAT,
            "features": _current_features(about),
            "inputs": len(folds),
            "folds": len(trained.models),
            "folds_with_synthetic_errors": sum(model.uses_synthetic for model in trained.models),
            "quality": json.loads(trained.quality.to_json(orient="values")),
        }
        arrays: Arrays = {
            "about": np.frombuffer(json.dumps(about, sort_keys=True).encode(), np.uint8),
            "inputs": np.array(list(folds.items()), np.int64),
        }
        for fold, model in enumerate(trained.models):
            arrays |= {f"{fold}/{key}": values for key, values in model.arrays.items()}
        return cls(name, safetensors.numpy.save(arrays))

    @classmethod
    def from_file(cls, name: str, content: bytes, source: Path) -> "Estimator":
        """Tries out every part, so that a faulty file never enters a store."""
        found = cls(name, content)
        try:
            if found.about["format"] != _FORMAT:
                raise ValueError
            found.check_features()
            readings = Readings.blank(len(PROBES)) if found.pretrained else None
            if not (
                np.isfinite(found._scores(PROBES, readings)).all() and len(found.quality()) and found.lang
            ):
                raise ValueError
        except (safetensors.SafetensorError, LookupError, ValueError, TypeError, AttributeError):
            raise WorkbenchError(
                f"{source} is damaged, or is not an estimator that the workbench saved."
            ) from None
        return found

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def metric(self) -> str:
        """The name to ask for it by, wherever a metric goes."""
        return PREFIX + self.name

    @cached_property
    def about(self) -> dict[str, Any]:
        """What it learnt from, and with which settings and features."""
        return json.loads(self._arrays["about"].tobytes())

    @property
    def lang(self) -> str:
        return str(self.about["lang"])

    @property
    def pretrained(self) -> Pretrained | None:
        return Pretrained(self.lang) if self.about["pretrained"] else None

    @property
    def summary(self) -> str:
        about = self.about
        counts = [f"{about[kind]:,} {kind}" for kind in ("ratings", "preferences") if about[kind]]
        sources = "; ".join(
            f"{', '.join(criteria)} in {dataset}" for dataset, criteria in about["learnt_from"].items()
        )
        synthetic = f" Synthetic errors helped in {about['folds_with_synthetic_errors']} of them."
        return (
            f"Learnt from {' and '.join(counts)} on {about['inputs']:,} inputs ({sources}). Cross-validated in "
            f"{about['folds']} folds, with no input on both sides.{synthetic if about['synthetic'] else ''}"
        )

    def quality(self) -> pd.DataFrame:
        """Agreement with held-out judgements, beside two baselines: model, measure, n, value, low, high."""
        table = pd.DataFrame(self.about["quality"], columns=validation.COLUMNS)
        table = table.astype(dict.fromkeys(("value", "low", "high"), float))
        table.attrs["notes"] = [self.summary]
        return table

    def score(self, triples: Iterable[Iterable[str]], texts: str | Iterable[str]) -> Floats:
        """A score for each text that is to say these facts. It stores nothing."""
        facts: Any = tuple(tuple(triple) for triple in triples)
        texts = [texts] if isinstance(texts, str) else list(texts)
        parts = [*texts, *(part for triple in facts for part in triple)]
        if {len(triple) for triple in facts} != {3} or not all(isinstance(part, str) for part in parts):
            raise WorkbenchError(
                "An estimator takes a list of (subject, predicate, object) strings, and texts."
            )
        return self.predict([(facts, text) for text in texts]) if texts else np.empty(0)

    def predict(self, items: Sequence[Item], database: Database | None = None) -> Floats:
        """With a store, it uses the flags that are there."""
        self.check_features()
        return self._scores(items, self.pretrained.for_scoring(items, database) if self.pretrained else None)

    def knows(self, triples: Any) -> bool:
        """Whether it learnt from judgements on this input."""
        return input_key(triples) in self._folds

    def check_features(self) -> None:
        if self.about["features"] != _current_features(self.about):
            raise WorkbenchError(
                f"The estimator '{self.name}' was trained on the features of another version of the workbench, "
                "and cannot score new texts with these. Train it again."
            )

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a .safetensors file for `Workbench.load_estimator`."""
        write_file(self.content, path)

    def _scores(self, items: Sequence[Item], readings: Readings | None) -> Floats:
        raw = raw_blocks(items, readings)
        scores = np.array([predict(model, raw) for model in self._models])
        folds = np.array([self._folds.get(input_key(triples), -1) for triples, _ in items])
        return np.where(folds >= 0, scores[folds, np.arange(len(items))], scores.mean(axis=0))

    @cached_property
    def _arrays(self) -> Arrays:
        return safetensors.numpy.load(self.content)

    @cached_property
    def _folds(self) -> dict[int, int]:
        return dict(self._arrays["inputs"].tolist())

    @cached_property
    def _models(self) -> list[Arrays]:
        return [
            {
                key.partition("/")[2]: values
                for key, values in self._arrays.items()
                if key.startswith(f"{fold}/")
            }
            for fold in range(self.about["folds"])
        ]


def _current_features(about: dict[str, Any]) -> str:
    return features_version(Pretrained(about["lang"]).key if about["pretrained"] else None)
