"""Putting a misaligned system's outputs in order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.api.base import DatasetBase, warn
from workbench.arguments import checked_name
from workbench.errors import AlignmentWarning, WorkbenchError, unknown
from workbench.intake import MATCHED, Intake
from workbench.readers import Columns
from workbench.readers.outputs import Texts
from workbench.store import catalog, changes
from workbench.store.keys import content_key
from workbench.study import Study


@dataclass(frozen=True, repr=False)
class Repair:
    """A proposed order. Nothing is stored until `accept` is called."""

    summary: str
    # For each input whose text changes: input_id, facts, before, after, and the line that `after` comes from.
    preview: pd.DataFrame
    # For each line, the id of the input it goes to, or None for a line that is left over.
    ids: list[str | None]
    accept: Callable[[], None]

    def __repr__(self) -> str:
        return f"{self.summary} Call accept() to store this order.\n{self.preview}"


class Repairing(DatasetBase):
    def check_alignment(self, system: str) -> str | None:
        """Where the system's outputs do not fit their inputs, in words; None if they do."""
        study = self._study()
        intake = self._intake(study)
        intake.add(system, _stored_texts(study, system))
        return intake.doubts.get(system)

    def confirm_order(self, system: str) -> None:
        """Says that a system marked as misaligned is in the right order after all."""
        study = self._study()
        changes.set_note(self._database, study.row, system, MATCHED if _is_matched(study, system) else None)

    def repair(
        self,
        system: str,
        outputs: Any = None,
        *,
        ids: Any = None,
        columns: Columns | None = None,
        replace: bool = False,
    ) -> Repair:
        """Proposes an order for a stored system, or for `outputs` of any length.

        `ids` lists each line's input. Without it, texts are matched to facts, and the system is labelled so.
        """
        from workbench.alignment import match_to_facts, reorder

        study = self._study()
        intake = self._intake(study)
        intake.check_has_order()
        stored = study.systems.get(checked_name("system", system))
        if outputs is not None and not replace:
            catalog.check_system_names_are_free(study.row, [system])
        texts = _stored_texts(study, system) if outputs is None else intake.read_unordered(outputs, columns)
        source_key = stored.source_key if stored and outputs is None else content_key(texts)
        if ids is None:
            positions = match_to_facts(study.inputs, texts)
        elif source_key == content_key(texts):
            positions = intake.positions_by_ids(texts, ids)
        else:
            raise WorkbenchError(
                f"{system} is no longer in the order of its file, so give that file along with the ids, and "
                "replace the system."
            )
        ordered = reorder(texts, positions, len(study.inputs))
        if all(text is None for text in ordered):
            raise WorkbenchError(f"There are no outputs of {system} to put in order.")
        moved = ordered != texts
        matched = ids is None and (moved or (outputs is None and _is_matched(study, system)))
        intake.add(system, ordered, source_key=source_key, matched=matched)

        def accept() -> None:
            with self._database.write():
                catalog.unchanged(self._database, study.row, [stored] if stored else [])
                catalog.add_systems(self._database, study.row, intake.systems, replace=stored is not None)
            if system in intake.doubts:
                warn(f"{system} still seems misaligned: {intake.doubts[system]}.", AlignmentWarning)

        preview = _preview(study, texts, positions, ordered)
        owners = [None if position is None else study.inputs[position].id for position in positions]
        return Repair(
            _summary(intake, system, texts, positions, len(preview), matched), preview, owners, accept
        )

    def _intake(self, study: Study) -> Intake:
        return Intake(study.inputs, study.row.lang, study.row.task)


def _stored_texts(study: Study, system: str) -> Texts:
    if system not in study.systems:
        raise unknown("system", system, study.systems)
    return study.texts([system], np.arange(len(study.inputs)))[0].tolist()


def _is_matched(study: Study, system: str) -> bool:
    return system in study.systems and MATCHED in (study.systems[system].note or "")


def _preview(study: Study, texts: Texts, positions: list[int | None], ordered: Texts) -> pd.DataFrame:
    lines = {position: line for line, position in enumerate(positions, 1)}
    padded = [*texts, *[None] * len(ordered)]
    rows = [
        (item.id, "; ".join(map(" | ".join, item.triples)), before, after, lines.get(position))
        for position, (item, before, after) in enumerate(zip(study.inputs, padded, ordered, strict=False))
        if before != after
    ]
    table = pd.DataFrame(rows, columns=["input_id", "facts", "before", "after", "from_line"])
    return table.astype({"from_line": "Int64"})


def _summary(
    intake: Intake, system: str, texts: Texts, positions: list[int | None], changed: int, matched: bool
) -> str:
    ordered = intake.systems[system].texts
    sentences = [f"{changed:,} of {len(ordered):,} inputs get another text of {system}."]
    if without := ordered.count(None):
        sentences.append(f"Inputs with no output: {without:,}.")
    if left := sum(text is not None and at is None for text, at in zip(texts, positions, strict=True)):
        sentences.append(f"Lines left out: {left:,}.")
    doubt = intake.doubts.get(system)
    sentences.append(
        f"It still seems misaligned: {doubt}." if doubt else "The outputs then fit their inputs."
    )
    if matched:
        sentences.append(f"Matching can err, so the system will be labelled “{MATCHED}”.")
    return " ".join(sentences)
