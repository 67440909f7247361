"""Find the input that each row of a table is about, by its id or by its facts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from workbench.readers.rows import read_labels, read_repeating
from workbench.readers.table import Table, by_hand
from workbench.readers.triples import holds_facts, parse_facts
from workbench.readers.values import brief
from workbench.records import Input, Triple


def locate_rows(
    table: Table, inputs: Sequence[Input], systems: Sequence[str] | None = None
) -> list[int] | None:
    """Each row's position among the inputs, or None where the table has no key."""
    if column := table.find("id"):
        return locate_ids(table, column, inputs)
    column = table.find("triples")
    # An `input` column may hold prompts, which say nothing that can be looked up.
    if column and inputs[0].triples and holds_facts(table.columns[column]):
        return _locate_facts(table, column, inputs, systems)
    return None


def locate_ids(table: Table, column: str, inputs: Sequence[Input]) -> list[int]:
    ids = read_labels(table, column)
    positions = {item.id: position for position, item in enumerate(inputs)}
    if positions.keys().isdisjoint(ids):
        # WebNLG's own files write Id3 and 3 for the same input.
        short = {name.removeprefix("Id"): position for name, position in positions.items()}
        if len(short) == len(positions) and short.keys() >= {name.removeprefix("Id") for name in ids}:
            return [short[name.removeprefix("Id")] for name in ids]
    unknown = [row for row, name in enumerate(ids) if name not in positions]
    if unknown:
        hint = "" if table.bare else f". To pair rows with inputs by their order, use {by_hand('id', None)}"
        raise table.error(
            unknown[0],
            f"the dataset has no input with the id {brief(ids[unknown[0]])} ({len(unknown):,} of {len(ids):,} "
            f"ids are unknown; its own run from {brief(inputs[0].id)} to {brief(inputs[-1].id)}){hint}",
        )
    return [positions[name] for name in ids]


def _locate_facts(
    table: Table, column: str, inputs: Sequence[Input], systems: Sequence[str] | None
) -> list[int]:
    facts = read_repeating(table, column, parse_facts)
    spellings: list[Callable[[tuple[Triple, ...]], Hashable]] = [tuple, frozenset, _loosely]
    for spell in spellings:
        positions: dict[Hashable, list[int]] = {}
        for position, item in enumerate(inputs):
            positions.setdefault(spell(item.triples), []).append(position)
        keys = [spell(triples) for triples in facts]
        unknown = next((row for row, key in enumerate(keys) if key not in positions), None)
        if unknown is None:
            break
    else:
        raise table.error(
            unknown or 0,
            f"no input has the facts {brief(table.columns[column][unknown or 0])}. To pair rows with inputs "
            f"by their order, use {by_hand('triples', None)}",
        )
    # Inputs with the same facts take their rows in turn.
    seen: Counter[Hashable] = Counter()
    located = []
    for row, key in enumerate(keys):
        turn = (key, systems[row] if systems else None)
        located.append(positions[key][min(seen[turn], len(positions[key]) - 1)])
        seen[turn] += 1
    return located


def _loosely(triples: tuple[Triple, ...]) -> Hashable:
    """The facts whatever their order, letter case, underscores and quotes, which linearising changes."""
    return frozenset(
        re.sub(r"[\s_\"']+", "", unicodedata.normalize("NFKC", "|".join(triple))).casefold()
        for triple in triples
    )
