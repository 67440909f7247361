"""Text-to-RDF: texts with their gold triples, and the triples that systems read from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.datasets import read_dataset
from workbench.readers.files import as_path, read_bytes, without_surplus_blanks
from workbench.readers.keys import locate_ids
from workbench.readers.outputs import place
from workbench.readers.sources import is_xml, read_table
from workbench.readers.table import Columns, Table, name_key
from workbench.readers.triples import MAX_TRIPLES, PART_NAMES, parse_facts
from workbench.readers.values import as_label, as_list, as_text, brief
from workbench.readers.webnlg import parse_xml
from workbench.records import Input

_CHALLENGE_NAMES = ("generatedtripleset", "generatedtriples", "gtriples", "gtriple")
# Stands for a triple with nothing in it, which is wrong, where an empty line would be no triple.
_BLANK_TRIPLE = "| |"


def read_text_dataset(source: Any, lang: str = "en", *, columns: Columns | None = None) -> list[Input]:
    """One input for each text. The text is `references[0]`, and `triples` are the gold triples."""
    inputs = []
    for item in read_dataset(source, lang=lang, columns=columns).inputs:
        if not item.references or not item.triples:
            lacking = "gold triples" if item.references else "text"
            raise WorkbenchError(
                f"The input {brief(item.id)} has no {lacking}. Each text-to-RDF input is a text (<lex>, or a "
                "column `text`) with its gold triples (<mtriple>, or a column `triples`)."
            )
        for number, text in enumerate(item.references, 1):
            identifier = item.id if len(item.references) == 1 else f"{item.id}/{number}"
            inputs.append(replace(item, id=identifier, references=(text,)))
    if len({item.id for item in inputs}) < len(inputs):
        return [replace(item, id=str(number)) for number, item in enumerate(inputs, 1)]
    return inputs


def read_triplesets(
    source: Any, inputs: Sequence[Input], *, columns: Columns | None = None
) -> list[str | None]:
    """Each output as lines of `subject | predicate | object`. None is no output; "" is an empty set.

    A malformed triple is kept as it was written, so that it is scored as wrong and can be shown.
    """
    path = as_path(source)
    if path and (path.suffix.lower() == ".xml" or is_xml(read_bytes(path))):
        table = _read_xml(path, inputs)
    else:
        table = read_table(source, columns)
    if not len(table):
        raise WorkbenchError(f"{table.source} holds no outputs.")
    if (system := table.find("system")) and len(names := set(table.read(system, as_label))) > 1:
        raise WorkbenchError(f"{table.source} holds several systems: {', '.join(sorted(names))}.")
    texts = table.read(_output_column(table), _as_lines)
    if id_column := table.find("id"):
        positions = locate_ids(table, id_column, inputs)
        texts = place(table, range(len(table)), positions, texts, inputs, "output")
    elif table.from_text:
        texts = without_surplus_blanks(texts, len(inputs))
    if len(texts) != len(inputs):
        raise WorkbenchError(
            f"{table.source} has {len(texts):,} triple sets, but the dataset has {len(inputs):,} inputs. Sets "
            "without ids are matched by position: give each its input's id, or add the empty ones."
        )
    if all(text is None for text in texts):
        raise WorkbenchError(f"{table.source} holds no outputs.")
    return texts


def _read_xml(path: Path, inputs: Sequence[Input]) -> Table:
    root = parse_xml(path)
    entries = list(root.iter("{*}entry"))
    if not entries or root.find(".//{*}generatedtripleset") is None:
        raise WorkbenchError(
            f"{path} has no <entry> with a <generatedtripleset>, so it is not a text-to-RDF system's output."
        )
    sets = [
        None
        if entry.find("{*}generatedtripleset") is None
        else [["".join(triple.itertext())] for triple in entry.iter("{*}gtriple")]
        for entry in entries
    ]
    ids = [as_label(entry.get("eid")) for entry in entries]
    if len(entries) == len(inputs):
        # Files that were joined repeat their ids, and the dataset has then put each file's name first.
        in_order = all(item.id.endswith(f"/{eid}") for item, eid in zip(inputs, ids, strict=True))
        ids = [item.id if in_order or not eid else eid for item, eid in zip(inputs, ids, strict=True)]
    found: dict[str, list[Any]] = {"output": sets, **({"id": ids} if any(ids) else {})}
    return Table(str(path), found, range(1, len(entries) + 1), "entry", {})


def _output_column(table: Table) -> str:
    named = [name for name in table.columns if name_key(name) in _CHALLENGE_NAMES]
    found = table.find("output") or next(iter(named), None) or table.find("triples") or table.find("text")
    if not found:
        raise table.lacks("generated triples", "output")
    return found


def _as_lines(value: Any) -> str | None:
    if isinstance(value, Mapping):
        value = next((item for key, item in value.items() if name_key(key) in _CHALLENGE_NAMES), [value])
    if isinstance(value, list | tuple):
        is_one = len(value) == 3 and all(isinstance(part, str) and "|" not in part for part in value)
        triples: Sequence[Any] = [value] if is_one else value
    elif (text := as_text(value)) is None:
        return None
    else:
        triples = _split(text)
    if len(triples) > MAX_TRIPLES:
        raise WorkbenchError(f"the output has more than the limit of {MAX_TRIPLES:,} triples")
    return "\n".join(" ".join(_as_line(triple).split()) or _BLANK_TRIPLE for triple in triples)


def _split(text: str) -> Sequence[Any]:
    """A whole set written as one text, in any notation that a dataset's facts may have."""
    try:
        listed = as_list(text)
        if isinstance(listed, list):
            return (_as_lines(listed) or "").splitlines()
        return parse_facts(text)
    except WorkbenchError:
        return [piece for piece in text.replace("&&", "\n").split("\n") if piece.strip()]


def _as_line(triple: Any) -> str:
    if isinstance(triple, Mapping):
        named = {str(key).casefold(): part for key, part in triple.items()}
        roles = [next((named[name] for name in names if name in named), None) for names in PART_NAMES]
        triple = roles if any(roles) else list(triple.values())
    parts = triple if isinstance(triple, list | tuple) else [triple]
    return " | ".join("" if part is None else as_text(str(part)) or "" for part in parts)
