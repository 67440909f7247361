"""Measuring batches on a Dask cluster. Workers only compute: the client alone reads and writes the store."""

import sys
import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from tqdm.auto import tqdm

from workbench.errors import WorkbenchError
from workbench.scorer import Measurements, Scorer

Work = TypeVar("Work")

CONNECT_SECONDS = 15
# A scorer uses all of its worker's cores itself, and its model is not made for several threads.
_ONE_AT_A_TIME = threading.Lock()


def measure_on(
    address: str, scorer: Scorer, measure: Callable[[Scorer, Work], Measurements], batches: Iterator[Work]
) -> Iterator[tuple[Work, Measurements]]:
    """Each batch with its measurements, as they finish. Dask gives a lost worker's batches to another."""
    try:
        import cloudpickle
        import distributed
    except ImportError as error:
        raise WorkbenchError(
            'A scheduler needs Dask. Install it with `pip install ".[cluster]"` in the checkout.'
        ) from error
    packed = cloudpickle.dumps(scorer)
    try:
        with distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            if not client.nthreads():
                tqdm.write(f"Waiting for a worker to join {address}.", file=sys.stderr)
            running: dict[Any, Work] = {}
            finishing = distributed.as_completed(loop=client.loop)
            while True:
                # Two for each worker keep it busy, and the rest of the texts stay in the store.
                room = 2 * max(len(client.nthreads()), 1) - len(running)
                for batch in islice(batches, max(room, 0)):
                    future = client.submit(_on_worker, packed, scorer.key, measure, batch, pure=False)
                    running[future] = batch
                    finishing.add(future)
                if not running:
                    return
                future = next(finishing)
                yield running.pop(future), future.result()
    except WorkbenchError:
        raise
    except Exception as error:  # Dask's failures have no common base class
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise WorkbenchError(
            f"The cluster at {address} failed: {cause}. What was finished is saved."
        ) from error


def _on_worker(
    packed: bytes, key: str, measure: Callable[[Scorer, Work], Measurements], batch: Work
) -> Measurements:
    with _ONE_AT_A_TIME:
        scorer = _unpacked(packed)
        if scorer.key != key:
            raise WorkbenchError(
                f"A worker would compute {scorer.key}, not {key}. Install the same versions on it."
            )
        return measure(scorer, batch)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Scorer:
    """One scorer serves all of a run's batches, so its model loads once."""
    import cloudpickle

    return cloudpickle.loads(packed)
