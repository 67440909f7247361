"""Queues of outputs for the tagging component, on a page or in a notebook."""

from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from workbench.annotation.open_desks import FlagDesk, OpenDesk, SettlingDesk
from workbench.annotation.work import FLAGS
from workbench.api.agreeing import Agreeing
from workbench.api.base import Names, Options, Where
from workbench.api.judging import author
from workbench.api.reading import Reading
from workbench.arguments import as_list
from workbench.errors import WorkbenchError, unknown

if TYPE_CHECKING:
    from workbench.views.tagger import Tagger


class Desks(Agreeing, Reading):
    def tagger(
        self,
        where: Where = None,
        systems: Names = None,
        annotator: str | None = None,
        **options: Unpack[Options],
    ) -> "Tagger":
        """The Tag page's component as a notebook widget, for the outputs that a filter keeps."""
        from workbench.views.tagger import Tagger

        desk = self._tagging_desk(where, systems, annotator, options)
        if desk.queue.empty:
            raise WorkbenchError("No output matches the filter.")
        return Tagger(desk)

    def flag_queue(
        self, flags: Names = None, where: Where = None, systems: Names = None, **options: Unpack[Options]
    ) -> pd.DataFrame:
        """The raised flags, from most to least certain: system, input_id, flag, score (the flag's probability)."""
        names = as_list(flags) or list(FLAGS)
        if unexpected := set(names) - set(FLAGS):
            raise unknown("flag", min(unexpected), FLAGS)
        table = self._flag_table(*self._flagged(where, systems, options), grade="probability")
        raised = [
            table.loc[table[name], ["system", "input_id"]].assign(
                flag=name, score=table.loc[table[name], f"{name}_probability"]
            )
            for name in names
        ]
        queue = pd.concat(raised).sort_values("score", ascending=False, kind="stable", ignore_index=True)
        queue.attrs = table.attrs
        return queue

    def _tagging_desk(
        self, where: Where, systems: Names, annotator: str | None, options: Options
    ) -> OpenDesk:
        selection = self._select(where, systems, options)
        positions, rows = np.nonzero(selection.outputs.T)
        return OpenDesk(self._database, self.name, selection.table(rows, positions), author(annotator))

    def _flag_desk(self, queue: pd.DataFrame, annotator: str | None, options: Options) -> FlagDesk:
        return FlagDesk(
            self._database, self.name, queue, author(annotator), self._method(self._study(), options)
        )

    def _settling_desk(
        self, campaign: str, where: Where, systems: Names, annotator: str | None
    ) -> SettlingDesk:
        _, table = self._disagreements(campaign, where, systems, {"compute": False})
        criteria = [each["name"] for each in self._work().designs.get(campaign, {}).get("criteria", [])]
        # Imported ratings have no scale to answer on.
        table = table[(table["kind"] == "tag") | table["measure"].isin(criteria)]
        queue = table[["system", "input_id", "text_key"]].drop_duplicates()
        return SettlingDesk(self._database, self.name, queue, author(annotator), campaign)
