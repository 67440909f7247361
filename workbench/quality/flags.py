"""What the flags say of a text, as features."""

from collections.abc import Sequence

import numpy as np

from workbench.faithfulness import Judgement, Method
from workbench.quality.embedding import Progress
from workbench.quality.judgements import Item, result_keys
from workbench.records import Case, Input
from workbench.scorer import Floats
from workbench.store import results
from workbench.store.database import Database

WIDTH = 13


def flag_signals(
    method: Method, items: Sequence[Item], database: Database | None, progress: Progress
) -> Floats:
    """With a store, the flags that it has are used, and the new ones are kept."""
    contexts, texts = result_keys(method, items)
    details: list[str | None] = (
        results.details(database, method.key, contexts, texts) if database else [None] * len(items)
    )
    lacking = [row for row, detail in enumerate(details) if detail is None]
    for start in range(0, len(lacking), method.batch_size):
        progress("Flagging the texts", start, len(lacking))
        batch = lacking[start : start + method.batch_size]
        measured = method.measure([Case(Input("", items[row][0]), [items[row][1]]) for row in batch])
        for row, detail in zip(batch, measured.details or (), strict=True):
            details[row] = detail
        if database:
            results.save(database, method.key, contexts[batch], texts[batch], measured)
    return np.array([_signals(Judgement.from_json(str(detail))) for detail in details], dtype=np.float64)


def _signals(judgement: Judgement) -> list[float]:
    from scipy.special import logit

    facts, spans = judgement.facts, judgement.unsupported
    said = np.clip([fact.probability for fact in facts], 1e-4, 1 - 1e-4)
    return [
        *(
            judgement.omission,
            judgement.hallucination,
            judgement.omission_score,
            judgement.hallucination_score,
        ),
        *((1 - said).sum(), (said < 0.5).sum(), (said < 0.5).mean(), logit(said).min(), logit(said).mean()),
        *(sum(fact.status == "distorted" for fact in facts), sum(fact.repeated for fact in facts)),
        *(len(spans), np.log1p(sum(span.end - span.start for span in spans))),
    ]
