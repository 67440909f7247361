"""What tags, ratings and campaigns share: what was judged, by whom, and which of it a filter keeps."""

import getpass
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from workbench.annotation.marks import judged_outputs
from workbench.annotation.work import Work
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.filtering import Filtering
from workbench.arguments import as_list, checked_name
from workbench.errors import WorkbenchError, unknown
from workbench.store import people
from workbench.store.people import Row
from workbench.study import Study

_ON_OUTPUTS = {"system", "search", "tag", "flag"}


def author(annotator: str | None) -> str:
    return checked_name("annotator", getpass.getuser() if annotator is None else annotator)


def locate(selection: Selection, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each judgement's row and position in the selection, or -1."""
    return pd.Index(selection.systems).get_indexer(pd.Index(table["system"])), table["position"].to_numpy()


def sliced(
    selection: Selection, outputs: pd.DataFrame, by: list[str]
) -> Iterator[tuple[tuple[Any, ...], pd.DataFrame]]:
    """The outputs of each campaign, system, slice and measure, with those as labels."""
    fields = selection.study.fields
    slices = fields.crossed(by, selection.inputs)
    order: dict[object, int] = {name: place for place, name in enumerate(selection.systems)}
    groups = outputs.groupby(["campaign", "system"], sort=False)
    for (campaign, system), own in sorted(
        groups, key=lambda group: (group[0][0], order.get(group[0][1], len(order)))
    ):
        for values, members in slices:
            part = own[own["position"].isin(members)] if by else own
            for measure, cell in part.groupby("measure", sort=False):
                yield (campaign, system, *values, measure), cell


def with_fields(before: list[str], by: Names, after: list[str]) -> list[str]:
    """A table's columns. A field named as one of the others, such as `type`, becomes `input_type`."""
    return [*before, *(f"input_{name}" if name in before + after else name for name in as_list(by)), *after]


class Judging(Filtering):
    def _work(self) -> Work:
        return Work(self._study())

    def _judged(self, study: Study, system: str, input_id: object) -> Row:
        position = study.position(input_id)
        if system not in study.systems and system not in study.built_in_systems:
            raise unknown("system", system, [*study.systems, *study.built_in_systems])
        found = judged_outputs(study, [(system, position)])[system, position]
        if found["text"] is None:
            raise WorkbenchError(f"{system} has no output for the input '{input_id}'.")
        return found

    def _within(
        self, table: pd.DataFrame, where: Where, systems: Names, options: Options
    ) -> tuple[Selection, pd.DataFrame]:
        """The judgements that a filter keeps. People also judge references, and systems with no outputs here."""
        study = self._study()
        judged = list(table["system"].unique())
        textless = [
            name for name in judged if name not in study.systems and name not in study.built_in_systems
        ]
        named = list(dict.fromkeys([*study.systems, *judged])) if systems is None else as_list(systems)
        selection = self._select(where, [name for name in named if name not in textless], options)
        if not where and systems is None:
            return selection, table
        rows, positions = locate(selection, table)
        kept = np.zeros(len(table), dtype=bool)
        kept[rows >= 0] = selection.outputs[rows[rows >= 0], positions[rows >= 0]]
        if not _ON_OUTPUTS & set(where or ()):
            kept |= table["system"].isin(set(textless) & set(named)).to_numpy() & selection.inputs[positions]
        return selection, table[kept & (positions >= 0)]

    def _of_campaign(self, work: Work, table: pd.DataFrame, campaign: str | None) -> pd.DataFrame:
        if campaign is None:
            return table
        known = dict.fromkeys(
            [*work.designs, *work.marks["campaign"].unique(), *work.ratings["campaign"].unique()]
        )
        if campaign not in known:
            raise unknown("campaign", campaign, known)
        return table[table["campaign"] == campaign]

    def _revise(self, table: str, identifier: str, **changes: Any) -> None:
        with self._database.write():
            found = people.latest(self._database, table, self.name, id=[str(identifier)])
            if not found:
                raise WorkbenchError(f"The dataset '{self.name}' has no {table} with the id '{identifier}'.")
            people.append(self._database, table, self.name, [people.revised(found[0], **changes)])
