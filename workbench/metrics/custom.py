"""A user's own function of one output as a metric: the mean of its values."""

import math
import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real

import numpy as np

from workbench.errors import WorkbenchError
from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.fingerprint import fingerprint
from workbench.metrics.options import Options
from workbench.records import Case, Input, Triple
from workbench.scorer import Measurements, Metric, Need, Scorer

Function = Callable[[str, list[str], list[Triple]], float]

# A function that fills a cache or a log as it runs is still the same function. This maps the fingerprints
# that its own running left behind to the one it started from.
_after_running: dict[str, str] = {}


@dataclass(frozen=True)
class Registration:
    name: str
    function: Function
    label: str
    higher_is_better: bool | None
    needs: tuple[Need, ...]
    version: str | None
    decimals: int

    def metric(self, options: Options) -> Metric:
        return Metric(
            self.name, self.label, Custom(self), mean_of(0), self.higher_is_better, decimals=self.decimals
        )

    def fingerprint(self) -> str:
        try:
            return fingerprint(self.function, code_only=self.version is not None)
        except (pickle.PickleError, AttributeError, RuntimeError, TypeError, ValueError) as error:
            raise WorkbenchError(
                f"Cannot tell when the metric {self.name} changes, because of something it uses ({error}). "
                'Register it with version="1", and raise that whenever it changes.'
            ) from error


class Custom(Scorer):
    """Statistics: the function's value, and 1."""

    batch_size = 2000
    width = 2

    def __init__(self, registration: Registration) -> None:
        self._registration = registration
        self.needs = registration.needs
        self._code = self._current_code()

    @property
    def key(self) -> str:
        version = "" if self._registration.version is None else f"|version:{self._registration.version}"
        return f"{self._registration.name}|function:{self._code}{version}"

    def context(self, item: Input) -> object:
        return [item.references, item.triples]

    def measure(self, cases: Sequence[Case]) -> Measurements:
        if self._current_code() != self._code:
            raise WorkbenchError(f"The metric {self._registration.name} changed while it ran. Run it again.")
        try:
            values = [self._value(text, case.input) for case in cases for text in case.texts]
        finally:
            # It may have opened something that has no fingerprint, which the next lookup reports.
            with suppress(WorkbenchError):
                _after_running[self._registration.fingerprint()] = self._code
        return countable(values, self.width)

    def _current_code(self) -> str:
        current = self._registration.fingerprint()
        return _after_running.get(current, current)

    def _value(self, text: str, item: Input) -> float:
        where = f"The metric {self._registration.name}, on an output of input {item.id},"
        try:
            value = self._registration.function(text, list(item.references), list(item.triples))
        except Exception as error:
            raise WorkbenchError(f"{where} raised {type(error).__name__}: {error}") from error
        if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
            raise WorkbenchError(f"{where} returned {value!r}, which is not a finite number.")
        return float(value)
