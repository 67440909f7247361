"""What a dataset keeps when its inputs are replaced."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from workbench.intake import MATCHED, RDF_TO_TEXT, Intake
from workbench.records import Input
from workbench.store.catalog import ADDED_FIELDS
from workbench.study import Study


def counterparts(old: Study, new: Intake) -> dict[int, int]:
    """Old position -> new position, for the inputs that give a system the same thing to work on."""
    if old.row.task != new.task:
        return {}
    found: dict[int, int] = {}
    # Test sets hold some inputs twice, so ids decide first. Numbered ids move when a line is inserted.
    for with_id in (True, False):
        before = _by_content(old.inputs, set(found), new.task, with_id)
        after = _by_content(new.inputs, set(found.values()), new.task, with_id)
        found |= {position: after[key] for key, position in before.items() if key in after}
    return found


def carry_over(old: Study, new: Intake, moves: dict[int, int]) -> str | None:
    """Gives `new` the added fields and the outputs of the inputs that stay. Returns any loss, in words."""
    added, inputs = old.setting(ADDED_FIELDS, []), list(new.inputs)
    for before, after in moves.items() if added else ():
        kept = {name: value for name, value in old.inputs[before].fields.items() if name in added}
        inputs[after] = replace(inputs[after], fields={**kept, **inputs[after].fields})
    new.inputs = inputs

    names = [name for name in old.systems if name not in new.systems]
    texts = np.full((len(names), len(inputs)), None, dtype=object)
    texts[:, list(moves.values())] = old.texts(names, np.array(list(moves), dtype=np.intp))
    losses = []
    for name, row, had in zip(names, texts.tolist(), old.present(names).sum(axis=1), strict=True):
        system, left = old.systems[name], len(row) - row.count(None)
        if left:
            new.add(name, row, source_key=system.source_key, matched=MATCHED in (system.note or ""))
        if left < had:
            losses.append(
                f"{name} loses {had - left:,} of its {had:,} outputs" if left else f"{name} is removed"
            )
    if not losses:
        return None
    gone = len(old.inputs) - len(moves)
    return f"{gone:,} of the former {len(old.inputs):,} inputs are gone or changed, so {', '.join(losses)}."


def _by_content(inputs: Sequence[Input], settled: set[int], task: str, with_id: bool) -> dict[Hashable, int]:
    """The positions of the inputs that no other one equals."""
    keys = {}
    for position, item in enumerate(inputs):
        if position not in settled:
            given = item.triples if task == RDF_TO_TEXT else item.references[:1]
            # With no facts, the first reference is all that says which input this is.
            keys[position] = (given or item.references[:1], item.id if with_id else None)
    counts = Counter(keys.values())
    return {key: position for position, key in keys.items() if counts[key] == 1}
