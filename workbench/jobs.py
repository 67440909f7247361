"""Long scoring runs in the background, for the dashboard."""

import logging
import threading
import time
from collections.abc import Sequence

from workbench import runner
from workbench.analysis.fields import Mask
from workbench.errors import WorkbenchError
from workbench.scorer import Scorer
from workbench.study import Study

_JOBS: dict[tuple[str, str], "Job"] = {}
_STARTING = threading.Lock()


def start(study: Study, scorer: Scorer, systems: Sequence[str], wanted: Mask, label: str) -> "Job":
    """A dataset has one job for each scorer, so a run in progress takes on the further outputs."""
    with _STARTING:
        job = _JOBS.get((study.row.id, scorer.key))
        if job is None or not job.extend(study, systems, wanted):
            job = _JOBS[study.row.id, scorer.key] = Job(study, scorer, systems, wanted, label)
        return job


def of_dataset(dataset_id: str) -> list["Job"]:
    return [job for (owner, _), job in list(_JOBS.items()) if owner == dataset_id]


class Job:
    """Saves after every batch, so cancelling loses nothing."""

    def __init__(
        self, study: Study, scorer: Scorer, systems: Sequence[str], wanted: Mask, label: str
    ) -> None:
        self.study, self.scorer, self.label = study, scorer, label
        self.done = self.total = 0
        self.error: str | None = None
        self.cancelled = False
        self.running = True
        self._wanted: dict[str, Mask] = {}
        self._first: Mask | None = None
        self._lock = threading.Lock()
        self._replan = threading.Event()
        self._first_save: tuple[float, int] | None = None
        self.extend(study, systems, wanted)
        self._thread = threading.Thread(target=self._work, name=label, daemon=True)
        self._thread.start()

    def extend(self, study: Study, systems: Sequence[str], wanted: Mask) -> bool:
        """False if the job is over, or belongs to an earlier state of the dataset."""
        with self._lock:
            if study is not self.study:
                self.cancel()
            if self.cancelled or not self.running:
                return False
            for name, row in zip(systems, wanted, strict=True):
                self._wanted[name] = row | self._wanted.get(name, False)
            self._replan.set()
            return True

    def prefer(self, inputs: Mask) -> None:
        """Does these inputs next, because they are on screen."""
        if len(inputs) == len(self.study.inputs):
            self._first = inputs
            self._replan.set()

    def cancel(self) -> None:
        self.cancelled = True
        self._replan.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job ended in time."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    @property
    def seconds_left(self) -> float | None:
        """Timed from the first save, which leaves out loading the model."""
        if self._first_save is None or self.done == self._first_save[1]:
            return None
        since, done_then = self._first_save
        return (time.monotonic() - since) / (self.done - done_then) * (self.total - self.done)

    def _work(self) -> None:
        try:
            while self._work_until_replanned():
                pass
        except WorkbenchError as error:
            self.error = str(error)
        except Exception as error:  # nobody is there to catch it, and the page must say why the run stopped
            logging.getLogger(__name__).exception("%s failed", self.label)
            self.error = f"{type(error).__name__}: {error}"
        finally:
            self.running = False

    def _work_until_replanned(self) -> bool:
        with self._lock:
            self._replan.clear()
            systems = list(self._wanted)
            pending = self.study.pending(self.scorer, systems) & list(self._wanted.values())
            self.total = self.done + int(pending.sum())
            self.running = bool(pending.any()) and not self.cancelled
        if not self.running:
            return False
        if self._first is not None and (pending & self._first).any():
            pending &= self._first
        for settled in runner.run(self.study, self.scorer, systems, pending):
            self.done += settled
            self._first_save = self._first_save or (time.monotonic(), self.done)
            if self._replan.is_set():
                break
        return True
