"""The table that every format but XML is read into, and the usual names of its columns."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from workbench.errors import WorkbenchError
from workbench.readers.triples import PART_NAMES

T = TypeVar("T")
# Columns named by hand: a role -> a column, several columns, or None for "there is none".
Columns = Mapping[str, str | Sequence[str] | None]

# In order of preference.
USUAL_NAMES = {
    "id": "input_id id eid gem_id example_id sample_id entry_id item_id instance_id example_idx idx",
    "triples": "triples tripleset triple_set triple facts mr meaning_representation modified_triple_sets "
    "modifiedtripleset mtriples dialogue_act dialog_act da input inputs in",
    "references": "references reference refs ref human_reference annotations lex lexicalisations "
    "target targets tgt gold reference_text target_text",
    "system": "system system_name model model_name setup_id",
    "output": "output outputs system_output model_output generated generated_text generation prediction "
    "predictions pred hypothesis hypotheses hyp sys_ref",
    # A reference in a dataset, and an output among outputs.
    "text": "text texts out sentence",
    "subject": " ".join(PART_NAMES[0][:-1]),
    "predicate": " ".join(PART_NAMES[1][:-1]),
    "object": " ".join(PART_NAMES[2][:-1]),
}
ROLES = ("id", "triples", "references", "system", "output", "subject", "predicate", "object", "task")
_ALIASES = {"reference": "references", "input_id": "id", "text": "output", "outputs": "output"}
_ALIASES |= {"facts": "triples", "mr": "triples", "input": "triples"}
MAX_COLUMNS, MAX_CELLS = 1000, 100_000_000
NUMBERED_REFERENCE = re.compile(r"(reference|ref|target)s?\d+")


def name_key(name: object) -> str:
    """Column names match whatever their letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold() or str(name).strip()


_USUAL_KEYS = {role: [name_key(name) for name in names.split()] for role, names in USUAL_NAMES.items()}
_ALL_KEYS = {key for keys in _USUAL_KEYS.values() for key in keys}


def checked_columns(columns: Columns | None) -> dict[str, list[str]]:
    """Hand-named columns as role -> names."""
    if columns is not None and not isinstance(columns, Mapping):
        raise WorkbenchError('`columns` maps roles to column names, as in {"output": "my_column"}.')
    named = {}
    for given, names in (columns or {}).items():
        role = _ALIASES.get(given, given)
        if role not in ROLES:
            raise WorkbenchError(f"{given!r} is not a column's role. The roles are {', '.join(ROLES)}.")
        listed = names if isinstance(names, list | tuple) else [] if names in (None, "") else [names]
        if len(listed) > 1 and role not in ("references", "output"):
            raise WorkbenchError(f"Only one column can be the {role} column.")
        named[role] = [str(name) for name in listed]
    return named


def count_known(names: Iterable[object], named: Mapping[str, list[str]]) -> int:
    """How many of a row's cells are names of columns, which tells a header from a title or from data."""
    by_hand = {name_key(name) for names in named.values() for name in names}
    keys = {name_key(name) for name in names}
    return sum(key in _ALL_KEYS or key in by_hand or bool(NUMBERED_REFERENCE.fullmatch(key)) for key in keys)


def check_shape(source: object, rows: int, columns: int) -> None:
    """A small file can describe a vast table that is nearly all empty or all the same."""
    if columns > MAX_COLUMNS:
        raise WorkbenchError(f"{source} has more than the limit of {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise WorkbenchError(f"{source} has more than the limit of {MAX_CELLS:,} cells.")


@dataclass(frozen=True)
class Table:
    source: str
    columns: dict[str, list[Any]]
    # Each row's number in the source, and what the source counts in.
    numbers: Sequence[int]
    unit: str
    named: Mapping[str, list[str]]
    # Every cell is a string, as in a CSV file.
    from_text: bool = False
    # The source has one value an item and no column names; its one column is called "text".
    bare: bool = False
    # Where empty rows were left out, as counts of the rows before each.
    empty_rows: Sequence[int] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    def find_all(self, role: str) -> list[str]:
        """The columns named by hand for a role, or else the one with the most usual name."""
        if role in self.named:
            return [self.require(name) for name in self.named[role]]
        taken = {name_key(name) for names in self.named.values() for name in names}
        free = {name_key(name): name for name in reversed(self.columns) if name_key(name) not in taken}
        return [free[key] for key in _USUAL_KEYS[role] if key in free][:1]

    def find(self, role: str) -> str | None:
        return next(iter(self.find_all(role)), None)

    def require(self, name: str) -> str:
        matches = (
            [name] if name in self.columns else [c for c in self.columns if name_key(c) == name_key(name)]
        )
        if not matches:
            raise WorkbenchError(f"{self.source} has no column {name!r}. {self.list_columns()}")
        return matches[0]

    def list_columns(self) -> str:
        return f"Its columns are: {', '.join(repr(name[:40]) for name in list(self.columns)[:30])}."

    def lacks(self, what: str, role: str) -> WorkbenchError:
        return WorkbenchError(
            f"{self.source} has no column of {what}. {self.list_columns()} Name the column by hand, as in "
            f"{by_hand(role, 'NAME')}."
        )

    def place(self, row: int) -> str:
        return f"{self.unit} {self.numbers[row]}"

    def error(self, row: int, problem: object) -> WorkbenchError:
        return WorkbenchError(f"{self.source}, {self.place(row)}: {problem}.")

    def read(self, column: str, convert: Callable[[Any], T]) -> list[T]:
        """A whole column, converted. A value that cannot be is named with its place."""
        converted: list[T] = []
        try:
            for value in self.columns[column]:
                converted.append(convert(value))
        except WorkbenchError as error:
            raise self.error(len(converted), error) from None
        return converted


def by_hand(role: str, column: str | None) -> str:
    """How to name a column, for messages that reach both Python and the shell."""
    return f"columns={{{role!r}: {column!r}}} (--column {role}={column or ''})"
