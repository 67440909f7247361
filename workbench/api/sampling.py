"""Drawing samples for people to judge."""

from textwrap import shorten
from typing import Any, Unpack

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask, spelling
from workbench.annotation.sampling import ALLOCATIONS, Sample, draw
from workbench.api.base import Names, Options, Selection, Where, resampling
from workbench.api.judging import Judging
from workbench.arguments import as_list, is_whole_number
from workbench.errors import CoverageWarning, WorkbenchError, unknown

SAMPLED_FLAGS = ("any", "omission", "hallucination")


class Sampling(Judging):
    def sample(
        self,
        n: int,
        by: Names = None,
        where: Where = None,
        systems: Names = None,
        *,
        allocation: str = "proportional",
        **options: Unpack[Options],
    ) -> Sample:
        """Draws `n` inputs, stratified `by` category and size unless told otherwise. `reference` is a system too."""
        selection, frame = self._frame(where, systems, options)
        fields = selection.study.fields
        names = [name for name in ("category", "size") if name in fields.names] if by is None else as_list(by)
        if "predicate" in names:
            raise WorkbenchError(
                "An input has several predicates, so they cannot be strata. Filter by one instead."
            )
        strata = fields.crossed(names, frame)
        method = _method("inputs", n, int(frame.sum()), names, allocation, options)
        members, stratum, probability = draw(
            [members for _, members in strata], n, allocation, np.random.default_rng(method["seed"])
        )
        labels = [", ".join(map(spelling, values)) for values, _ in strata]
        table = pd.DataFrame({"input_id": fields.table["input_id"].array[members]})
        return self._sample(
            selection,
            frame,
            table.assign(stratum=np.array(labels)[stratum], probability=probability),
            method,
            where,
        )

    def sample_by_flag(
        self,
        n: int,
        flag: str = "any",
        where: Where = None,
        systems: Names = None,
        **options: Unpack[Options],
    ) -> Sample:
        """Draws `n` outputs: equally many from each system's flagged and unflagged ones, as far as there are any."""
        if flag not in SAMPLED_FLAGS:
            raise unknown("flag", flag, SAMPLED_FLAGS)
        selection, frame = self._frame(where, systems, options)
        study = selection.study
        frame &= study.sizes > 0
        method = _method(
            "outputs",
            n,
            int(frame.sum()) * len(selection.systems),
            ["system", f"{flag} flag"],
            "equal",
            options,
        )
        selection.outputs[:] = frame
        flagged = self._outputs_matching(selection, "flag", flag, options)
        if (study.pending(self._method(study, options), selection.systems) & frame).any():
            raise WorkbenchError(
                "Not all of these outputs are flagged yet. Flag them first, on the Flags page."
            )
        cells = np.arange(flagged.size).reshape(flagged.shape)
        strata = [
            (label, members)
            for row in range(len(selection.systems))
            for label, kept in (("flagged", flagged[row]), ("not flagged", ~flagged[row]))
            if len(members := cells[row, kept & frame])
        ]
        members, stratum, probability = draw(
            [members for _, members in strata], n, "equal", np.random.default_rng(method["seed"])
        )
        labels = np.array([label for label, _ in strata])[stratum]
        table = selection.table(*np.divmod(members, len(frame)), stratum=labels, probability=probability)
        return self._sample(selection, frame, table, method, where)

    def _frame(self, where: Where, systems: Names, options: Options) -> tuple[Selection, Mask]:
        """The inputs that the filter keeps and that every system has an output for."""
        if systems is not None and "reference" not in self.systems:
            systems = ["reference-1" if name == "reference" else name for name in as_list(systems)]
        selection = self._select(where, systems, options)
        if not selection.systems:
            raise WorkbenchError("A sample needs at least one system.")
        frame = selection.inputs & selection.study.present(selection.systems).all(axis=0)
        if left_out := int(selection.inputs.sum() - frame.sum()):
            selection.warn(
                f"{left_out:,} inputs are left out, since not every system has an output.", CoverageWarning
            )
        return selection, frame

    def _sample(
        self, selection: Selection, frame: Mask, table: pd.DataFrame, method: dict[str, Any], where: Where
    ) -> Sample:
        identifiers = selection.study.fields.table["input_id"][frame].tolist()
        table.attrs["notes"] = list(selection.notes)
        conditions = (
            f"{name} {' or '.join(map(spelling, as_list(values)))}"
            for name, values in (where or {}).items()
            if name != "system"
        )
        return Sample(
            self.name,
            selection.systems,
            table,
            identifiers,
            method | {"filter": shorten(" and ".join(conditions), 200)},
        )


def _method(
    unit: str, n: int, population: int, by: list[str], allocation: str, options: Options
) -> dict[str, Any]:
    if not is_whole_number(n) or not 1 <= n <= population:
        raise WorkbenchError(f"There are {population:,} {unit} to draw from, so a sample cannot have {n!r}.")
    if allocation not in ALLOCATIONS:
        raise unknown("allocation", allocation, ALLOCATIONS)
    seed = int(resampling(options).seed)
    return {
        "unit": unit,
        "n": int(n),
        "population": population,
        "by": by,
        "allocation": allocation,
        "seed": seed,
    }
