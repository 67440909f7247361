"""People's error tags."""

import json
from typing import Any, Unpack
from uuid import uuid4

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask
from workbench.annotation.marks import checked_remarks, checked_target
from workbench.annotation.measures import tag_metrics
from workbench.annotation.work import CASUAL, MAIN, OUTPUT, SETTLED, TRAINING, Work, is_among
from workbench.api.base import Names, Options, Selection, Where
from workbench.api.judging import author, locate
from workbench.api.taxonomy import Taxonomy
from workbench.errors import WorkbenchError, unknown
from workbench.scorer import Metric
from workbench.store import people
from workbench.study import Study

_COLUMNS = (
    "system input_id type fact start end annotator time severity note text stale id campaign stage".split()
)
_EDITABLE = ("type", "severity", "note")


class Tagging(Taxonomy):
    def tag(
        self,
        system: str,
        input_id: str,
        type: str,
        *,
        fact: int | None = None,
        span: tuple[int, int] | None = None,
        annotator: str | None = None,
        severity: str | None = None,
        note: str | None = None,
    ) -> str:
        """Tags a fact, a span of code points (end exclusive) or the whole output, and returns the tag's id."""
        with self._database.write():
            study = self._study()
            judged = self._judged(study, system, input_id)
            target = checked_target(judged["text"], len(json.loads(judged["triples"])), fact, span)
            details = {"type": self._tag_type(type, study), **target, **checked_remarks(severity, note)}
            return self._mark("error", judged | details, annotator)

    def mark_reviewed(self, system: str, input_id: str, *, annotator: str | None = None) -> str:
        """Records that the output was read: with no tags, that it has no errors. `untag` takes the id returned."""
        with self._database.write():
            return self._mark("reviewed", self._judged(self._study(), system, input_id), annotator)

    def edit_tag(self, tag_id: str, **changes: Any) -> None:
        """Changes a tag's `type`, `severity` or `note`. `tag_history` keeps what it was."""
        if unexpected := changes.keys() - set(_EDITABLE):
            raise unknown("part of a tag to edit", min(unexpected), _EDITABLE)
        checked_remarks(changes.get("severity"), changes.get("note"))
        if "type" in changes:
            changes["type"] = self._tag_type(changes["type"], self._study())
        self._revise("tag", tag_id, **changes)

    def untag(self, tag_id: str) -> None:
        """Deletes a tag. `restore_tag` brings it back."""
        self._revise("tag", tag_id, deleted=True)

    def restore_tag(self, tag_id: str, revision: int | None = None) -> None:
        """Brings back a deleted tag, or one of the revisions in its `tag_history`."""
        with self._database.write():
            forms = {
                row["revision"]: row for row in people.history(self._database, "tag", self.name, id=[tag_id])
            }
            if forms and revision is not None and revision not in forms:
                raise unknown("revision", revision, forms)
            form = forms.get(max(forms, default=0) if revision is None else revision, {})
            if form.get("kind") == "error":
                self._add_types([form["type"]])
            self._revise("tag", tag_id, deleted=False, **{name: form.get(name) for name in _EDITABLE})

    def tag_history(self, tag_id: str) -> pd.DataFrame:
        """Every form that a tag has had: revision, changed, deleted, type, severity, note."""
        forms = people.history(self._database, "tag", self.name, id=[tag_id])
        if not forms:
            raise WorkbenchError(f"The dataset '{self.name}' has no tag with the id '{tag_id}'.")
        return pd.DataFrame(forms, columns=["revision", "changed", "deleted", *_EDITABLE])

    def tags(self, where: Where = None, systems: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
        """system, input_id, type, fact, start, end, annotator, time, severity, note, text, stale, id, campaign, stage.

        `text` is what was judged. A tag is `stale` if the output or its facts have changed since.
        """
        selection, table = self._within(self._work().tags, where, systems, options)
        return selection.finish(table[_COLUMNS].reset_index(drop=True))

    def reviews(self, where: Where = None, systems: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
        """The outputs that people have finished: system, input_id, annotator, types (empty if no errors), ..."""
        reviews = self._work().reviews
        selection, table = self._within(reviews[reviews["stage"] != TRAINING], where, systems, options)
        table = table.assign(types=pd.array([", ".join(types) for types in table["types"]], dtype="str"))
        columns = ["system", "input_id", "annotator", "types", "time", "stale", "campaign", "stage"]
        return selection.finish(table[columns].reset_index(drop=True))

    def _mark(self, kind: str, row: people.Row, annotator: str | None) -> str:
        row |= {
            "id": uuid4().hex,
            "kind": kind,
            "campaign": CASUAL,
            "stage": MAIN,
            "annotator": author(annotator),
        }
        people.append(self._database, "tag", self.name, [row])
        return row["id"]

    def _own_metrics(self, study: Study) -> dict[str, Metric]:
        return {**super()._own_metrics(study), **self._judged_metrics(Work(study))}

    def _judged_metrics(self, work: Work) -> dict[str, Metric]:
        return tag_metrics(work)

    def _standing_tags(self, study: Study) -> pd.DataFrame:
        """The tags that count: where a disagreement is settled, only the settlement's."""
        work = Work(study)

        def build() -> pd.DataFrame:
            tags, marks = work.tags, work.marks
            settled = marks[(marks["stage"] == SETTLED) & (marks["kind"] == "reviewed")]
            is_settled = is_among(tags, settled, OUTPUT)
            return tags[is_settled == (tags["stage"] == SETTLED)]

        return work.kept("standing tags", ["tag"], build)

    def _tagged(self, selection: Selection, tag_type: str | None) -> Mask:
        table = self._standing_tags(selection.study)
        table = table[~table["stale"]]
        if tag_type is not None:
            table = table[table["type"] == self._tag_type(tag_type, selection.study)]
        rows, positions = locate(selection, table)
        tagged = np.zeros_like(selection.outputs)
        tagged[rows[rows >= 0], positions[rows >= 0]] = True
        return tagged
