"""People's error tags."""

import getpass
from typing import Unpack
from uuid import uuid4

import numpy as np
import pandas as pd

from workbench.analysis.fields import Mask
from workbench.annotation import taxonomies
from workbench.api.base import Names, Options, Selection, Where, checked_name, is_whole_number
from workbench.api.filtering import Filtering
from workbench.errors import WorkbenchError, unknown
from workbench.store import tags
from workbench.store.keys import content_key
from workbench.study import Study

_COLUMNS = [
    "system",
    "input_id",
    "type",
    "fact",
    "start",
    "end",
    "annotator",
    "time",
    "severity",
    "note",
    "text",
    "stale",
    "id",
]


class Tagging(Filtering):
    @property
    def taxonomy(self) -> dict[str, str]:
        """The error types, with their descriptions."""
        return taxonomies.built_in("faithfulness")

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
        study = self._study()
        position = study.position(input_id)
        item = study.inputs[position]
        text = study.texts([system], np.array([position]))[0, 0]
        if text is None:
            raise WorkbenchError(f"{system} has no output for the input '{item.id}'.")
        if fact is not None and not (is_whole_number(fact) and 0 <= fact < len(item.triples)):
            raise WorkbenchError(
                f"The input '{item.id}' has {len(item.triples)} facts, counted from 0; got {fact!r}."
            )
        start, end = _checked_span(span, text)
        author = checked_name("annotator", getpass.getuser() if annotator is None else annotator)
        index = None if fact is None else int(fact)
        tag = tags.Tag(uuid4().hex, self._tag_type(type), author, index, start, end, severity, note)
        tags.add(self._database, self.name, system, item, text, tag)
        return tag.id

    def untag(self, tag_id: str) -> None:
        """Deletes a tag. `restore_tag` brings it back."""
        tags.set_deleted(self._database, self.name, tag_id, True)

    def restore_tag(self, tag_id: str) -> None:
        tags.set_deleted(self._database, self.name, tag_id, False)

    def tags(self, where: Where = None, systems: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
        """system, input_id, type, fact, start, end, annotator, time, severity, note, text, stale, id.

        `text` is what was judged. A tag is `stale` if the output or its facts have changed since.
        """
        selection = self._select(where, systems, options)
        table = self._standing_tags(selection.study)
        if where or systems is not None:
            rows, positions = _locate(selection, table)
            kept = (rows >= 0) & (positions >= 0)
            kept[kept] = selection.outputs[rows[kept], positions[kept]]
            table = table[kept]
        return selection.finish(table[_COLUMNS].reset_index(drop=True))

    def _tag_type(self, name: object) -> str:
        known = {taxonomies.type_key(each): each for each in self.taxonomy}
        if (key := taxonomies.type_key(str(name))) not in known:
            raise unknown("error type", name, self.taxonomy)
        return known[key]

    def _standing_tags(self, study: Study) -> pd.DataFrame:
        table = tags.standing(self._database, self.name)
        known = {*study.systems, *study.built_in_systems}
        keys = {name: study.text_keys([name])[0] for name in known & set(table["system"])}

        def is_current(system: str, input_id: str, text_key: int, facts_key: int) -> bool:
            position = study.positions.get(input_id)
            if position is None or system not in keys:
                return False
            return (
                keys[system][position] == text_key
                and content_key(study.inputs[position].triples) == facts_key
            )

        judged = table[["system", "input_id", "text_key", "facts_key"]].itertuples(index=False)
        table["stale"] = np.array([not is_current(*row) for row in judged], dtype=bool)
        table["time"] = table["time"].dt.tz_localize("UTC")
        return table.astype({"fact": "Int64", "start": "Int64", "end": "Int64"})

    def _tagged(self, selection: Selection, tag_type: str | None) -> Mask:
        table = self._standing_tags(selection.study)
        table = table[~table["stale"]]
        if tag_type is not None:
            table = table[table["type"] == self._tag_type(tag_type)]
        rows, positions = _locate(selection, table)
        tagged = np.zeros_like(selection.outputs)
        tagged[rows[rows >= 0], positions[rows >= 0]] = True
        return tagged


def _locate(selection: Selection, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each tag's row and position in the selection, or -1."""
    positions = [selection.study.positions.get(input_id, -1) for input_id in table["input_id"]]
    return pd.Index(selection.systems).get_indexer(pd.Index(table["system"])), np.array(
        positions, dtype=np.intp
    )


def _checked_span(span: tuple[int, int] | None, text: str) -> tuple[int | None, int | None]:
    if span is None:
        return None, None
    is_pair = isinstance(span, tuple | list) and len(span) == 2 and all(map(is_whole_number, span))
    if not is_pair or not 0 <= span[0] < span[1] <= len(text):
        raise WorkbenchError(
            f"A span is (start, end) with 0 <= start < end <= {len(text)}, the text's length; got {span!r}."
        )
    return int(span[0]), int(span[1])
