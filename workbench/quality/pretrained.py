"""The slow features: those that take a pretrained model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.faithfulness import get_method
from workbench.models import Model
from workbench.quality import flags
from workbench.quality.embedding import MODEL, Embedding, Progress, embed, embedder, quietly
from workbench.quality.judgements import Item
from workbench.scorer import Floats
from workbench.store.database import Database


@dataclass(frozen=True)
class Readings:
    """Each has a row for each item."""

    embeddings: Floats
    flags: Floats

    @classmethod
    def blank(cls, items: int) -> "Readings":
        return cls(np.zeros((items, Embedding.width)), np.zeros((items, flags.WIDTH)))


class Pretrained:
    """Its flags use no dataset's own templates, so that a feature means the same in every dataset."""

    def __init__(self, lang: str) -> None:
        self._method = get_method(lang=lang)

    @property
    def key(self) -> str:
        return f"{embedder().key}|{self._method.key}"

    @property
    def models(self) -> list[Model]:
        return list(dict.fromkeys([MODEL, *self._method.models]))

    def for_training(self, items: Sequence[Item], database: Database | None, progress: Progress) -> Readings:
        """The store keeps both, so that training resumes and can be repeated quickly."""
        embeddings = embed([text for _, text in items], database, progress)
        return Readings(embeddings, flags.flag_signals(self._method, items, database, progress))

    def for_scoring(self, items: Sequence[Item], database: Database | None) -> Readings:
        """Embeddings are too bulky to keep for every output."""
        embeddings = embed([text for _, text in items], None, quietly)
        return Readings(embeddings, flags.flag_signals(self._method, items, database, quietly))
