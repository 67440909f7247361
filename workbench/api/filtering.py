"""The one meaning of `where`, for the API, the command line and the pages."""

from collections.abc import Mapping
from itertools import starmap
from textwrap import shorten

import numpy as np

from workbench import runner
from workbench.analysis.fields import Mask, spelling
from workbench.annotation.taxonomies import type_key
from workbench.api.base import DatasetBase, Names, Options, Selection, Where
from workbench.arguments import as_list
from workbench.errors import CoverageWarning, WorkbenchError, unknown
from workbench.faithfulness import STATISTICS
from workbench.scorer import Scorer
from workbench.study import Study

FLAG_FILTERS = ("omission", "hallucination", "any", "none")
TAG_FILTERS = ("any", "none")
_LACKING = {"references": "references", "triples": "facts"}


class Filtering(DatasetBase):
    def _select(self, where: Where, systems: Names, options: Options) -> Selection:
        """Keys combine with "and", and a key's values with "or".

        `flag`, `tag` and `search` choose outputs. An input is kept if one of its outputs is.
        """
        if unexpected := options.keys() - Options.__annotations__.keys():
            raise unknown("option", min(unexpected), Options.__annotations__)
        if not isinstance(where, Mapping | None):
            raise WorkbenchError(f"`where` maps fields to values, as in {{'size': [6, 7]}}; got {where!r}.")
        study = self._study()
        conditions = dict(where or {})
        names = self._systems(study, systems)
        if "system" in conditions:
            only = self._systems(study, as_list(conditions.pop("system")))
            names = only if systems is None else [name for name in names if name in only]
        on_outputs = {
            key: as_list(conditions.pop(key)) for key in ("search", "tag", "flag") if key in conditions
        }

        selection = Selection(study, names, np.ones(len(study.inputs), dtype=bool), study.present(names))
        if where:
            selection.caption.append(f"Filter: {'; '.join(starmap(_condition_in_words, where.items()))}.")
        for predicate in as_list(conditions.pop("all_predicates", None)):
            selection.inputs[:] &= study.fields.matching("predicate", [predicate])[0]
        for field, values in conditions.items():
            chosen, absent = study.fields.matching(field, [None] if values is None else as_list(values))
            selection.inputs[:] &= chosen
            if absent:
                selection.warn(f"No input has {field} = {', '.join(absent)}.")
        selection.outputs[:] &= selection.inputs
        # Flags come last, so that only outputs that are still in the running need to be flagged.
        for key, values in on_outputs.items():
            matches = np.zeros_like(selection.outputs)
            for value in values:
                matches |= self._outputs_matching(selection, key, str(value), options)
            selection.outputs[:] &= matches
            selection.inputs[:] &= selection.outputs.any(axis=0)
        return selection

    def _outputs_matching(self, selection: Selection, key: str, value: str, options: Options) -> Mask:
        if key == "search":
            return selection.study.search(selection.systems, value)
        if key == "tag":
            tagged = self._tagged(selection, None if value in TAG_FILTERS else type_key(value))
            return ~tagged if value == "none" else tagged
        if value not in FLAG_FILTERS:
            raise unknown("flag", value, FLAG_FILTERS)
        method = self._method(selection.study, options)
        self._ensure(selection, method, selection.outputs, "Flags", options)
        column = STATISTICS.index("entailed" if value in ("any", "none") else value)
        values = [rows[:, column] for rows in selection.study.statistics(method, selection.systems)]
        return np.reshape(values, selection.outputs.shape) == (0 if value == "any" else 1)

    def _tagged(self, selection: Selection, tag_type: str | None) -> Mask:
        raise NotImplementedError

    def _ensure(
        self, selection: Selection, scorer: Scorer, wanted: Mask, label: str, options: Options
    ) -> None:
        """Measures the wanted outputs or, if that is not allowed, says how many are missing."""
        study = selection.study
        check_applies(study, scorer, label)
        if scorer.caveat:
            selection.warn(scorer.caveat)
        if options.get("compute", True):
            runner.complete(study, scorer, selection.systems, wanted, label, options.get("scheduler"))
        elif missing := int((study.pending(scorer, selection.systems) & wanted).sum()):
            selection.warn(
                f"{label}: {missing:,} of {wanted.sum():,} outputs are not done yet.", CoverageWarning
            )


def _condition_in_words(key: str, values: object) -> str:
    joint = " and " if key == "all_predicates" else " or "
    return shorten(f"{key} = {joint.join(map(spelling, as_list(values) or [None]))}", 200)


def lacking(study: Study, scorer: Scorer) -> str | None:
    """What the scorer needs and the whole dataset is without."""
    counts = {"references": study.reference_counts, "triples": study.sizes}
    return next((_LACKING[need] for need in scorer.needs if not counts[need].any()), None)


def check_applies(study: Study, scorer: Scorer, label: str) -> None:
    if what := lacking(study, scorer):
        hint = " The flags' rates, such as omission-rate, need none." * bool(
            what == "references" and study.sizes.any()
        )
        raise WorkbenchError(
            f"{label} cannot be computed: the dataset '{study.row.name}' has no {what}.{hint}"
        )
