"""Measuring what the store lacks, a batch at a time, so that an interrupted run resumes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tqdm.auto import tqdm

from workbench import cluster
from workbench.analysis.fields import Mask
from workbench.errors import WorkbenchError
from workbench.records import Case
from workbench.scorer import Measurements, Scorer
from workbench.store import results
from workbench.store.keys import text_key
from workbench.store.results import Keys
from workbench.study import Study


@dataclass(frozen=True)
class Batch:
    cases: list[Case]
    context_keys: Keys
    text_keys: Keys
    # How many outputs it settles: equal texts for equal inputs are measured once.
    outputs: int


def batches(study: Study, scorer: Scorer, systems: Sequence[str], wanted: Mask) -> Iterator[Batch]:
    """The wanted outputs that have no result, in input order. An input's texts stay together."""
    pending = study.pending(scorer, systems) & wanted
    positions = np.flatnonzero(pending.any(axis=0))
    if not len(positions):
        return
    contexts, keys = study.context_keys(scorer), study.text_keys(systems)
    per_input = pending.sum(axis=0)[positions]
    batch_numbers = (np.cumsum(per_input) - per_input) // scorer.batch_size
    seen: set[tuple[int, int]] = set()
    for chunk in np.split(positions, np.flatnonzero(np.diff(batch_numbers)) + 1):
        texts = study.texts(systems, chunk)
        cases, pairs = [], []
        for column, position in enumerate(chunk):
            fresh = []
            context = int(contexts[position])
            rows = pending[:, position]
            for text, key in zip(texts[rows, column], keys[rows, position].tolist(), strict=True):
                if text is None or text_key(text) != key:
                    raise WorkbenchError("A system was replaced while it was being scored. Run this again.")
                if (context, key) not in seen:
                    seen.add((context, key))
                    pairs.append((context, key))
                    fresh.append(text)
            if fresh:
                cases.append(Case(study.inputs[position], fresh))
        columns = np.array(pairs, dtype=np.int64).reshape(-1, 2).T.copy()
        yield Batch(cases, columns[0], columns[1], int(pending[:, chunk].sum()))


def measure(scorer: Scorer, batch: Batch) -> Measurements:
    if not batch.cases:
        return Measurements(np.empty((0, scorer.width)))
    measured = scorer.measure(batch.cases)
    if (
        measured.statistics.shape != (len(batch.text_keys), scorer.width)
        or not np.isfinite(measured.statistics).all()
    ):
        raise WorkbenchError(
            f"{scorer.key} did not give finite statistics for every text, so none were stored."
        )
    return measured


def run(
    study: Study, scorer: Scorer, systems: Sequence[str], wanted: Mask, scheduler: str | None = None
) -> Iterator[int]:
    """Yields the number of outputs settled by each save. `scheduler` is a Dask scheduler's address."""
    work = batches(study, scorer, systems, wanted)
    here = ((batch, measure(scorer, batch)) for batch in work)
    for batch, measured in cluster.measure_on(scheduler, scorer, measure, work) if scheduler else here:
        if batch.cases:
            results.save(study.database, scorer.key, batch.context_keys, batch.text_keys, measured)
        yield batch.outputs


def complete(
    study: Study,
    scorer: Scorer,
    systems: Sequence[str],
    wanted: Mask,
    label: str,
    scheduler: str | None = None,
) -> None:
    """Runs to the end, with a progress bar on standard error."""
    total = int((study.pending(scorer, systems) & wanted).sum())
    if total:
        with tqdm(total=total, desc=label, unit=" outputs", leave=False) as bar:
            for settled in run(study, scorer, systems, wanted, scheduler):
                bar.update(settled)
