"""JSON, JSON Lines and Python's lists and dictionaries."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.files import Lines
from workbench.readers.table import Table, by_hand, check_shape, count_known, name_key
from workbench.readers.values import Pool, brief

Named = Mapping[str, list[str]]

_WRAPPERS = ("data", "values", "entries", "records", "rows", "examples", "instances", "items")


def read_json(lines: Lines, named: Named) -> Table:
    """One document, or one a line: the extension is often the other's."""
    path, (first, *more) = lines.path, (line for _, line in islice(lines.filled(), 2))
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        one_a_line = first.strip() not in ("[", "{")
    else:
        one_a_line = bool(more) and is_json(first)
    if not one_a_line:
        return from_document(parse_json("\n".join(lines), path, 1), str(path), named)
    records, numbers, share = [], [], Pool().share
    for number, line in lines.filled():
        record = parse_json(line, path, number)
        if isinstance(record, dict):
            record = {share(key): share(value) for key, value in record.items()}
        records.append(record)
        numbers.append(number)
    return _from_records(records, numbers, str(path), "line", named)


def is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is given twice")
    return record


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)


def parse_json(text: str, path: Path, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        problem = f"not valid JSON at column {error.colno} ({error.msg}): {brief(text[error.pos :][:40])}"
        line += error.lineno - 1
    except RecursionError:
        problem = "the JSON is nested beyond the limit of depth"
    except ValueError as error:
        problem = str(error)
    raise WorkbenchError(f"{path}, line {line}: {problem}.")


def from_document(document: Any, source: str, named: Named) -> Table:
    if isinstance(document, Mapping) and isinstance(document.get("tasks"), Mapping):
        document = _gem_task(document["tasks"], source, named)
    if isinstance(document, Mapping):
        document = _as_records(document, source, named)
    if not isinstance(document, list | tuple):
        raise WorkbenchError(f"{source} holds {brief(document)}, not a list of records.")
    return _from_records(document, range(1, len(document) + 1), source, "item", named)


def _gem_task(tasks: Mapping[str, Any], source: str, named: Named) -> Any:
    chosen = named.get("task") or list(tasks)
    if len(chosen) != 1 or chosen[0] not in tasks:
        raise WorkbenchError(
            f"{source} is a GEM submission with the tasks {', '.join(tasks)}. "
            f"Choose one with {by_hand('task', 'NAME')}."
        )
    return tasks[chosen[0]]


def _as_records(document: Mapping[Any, Any], source: str, named: Named) -> Sequence[Any]:
    lists = {key: value for key, value in document.items() if isinstance(value, list | tuple)}
    if lists.keys() >= {"keys", "values"}:  # GEM
        return _transposed({"id": lists["keys"], "text": lists["values"]}, source)
    if lists.keys() >= {"columns", "data"} and all(isinstance(row, list) for row in lists["data"]):
        names = list(map(str, lists["columns"]))  # pandas' orient="split"
        return [dict(zip(names, row, strict=False)) for row in lists["data"]]
    for wrapper in _WRAPPERS:
        if wrapper in lists:
            return [_unwrapped(record) if wrapper == "entries" else record for record in lists[wrapper]]
    if count_known(document, named):
        if len(lists) == 1 and all(isinstance(item, Mapping) for item in next(iter(lists.values()))):
            return next(iter(lists.values()))
        if len(lists) == len(document):
            return _transposed(lists, source)
        if all(isinstance(column, Mapping) for column in document.values()):  # pandas' default
            rows: dict[Any, dict[Any, Any]] = {}
            for name, column in document.items():
                for row, value in column.items():
                    rows.setdefault(row, {})[name] = value
            return list(rows.values())
        return [document]
    return [
        {"id": key, **value} if isinstance(value, Mapping) else {"id": key, "text": value}
        for key, value in document.items()
    ]


def _unwrapped(entry: Any) -> Any:
    """WebNLG's JSON release wraps each entry as {number: entry}."""
    if isinstance(entry, Mapping) and len(entry) == 1:
        [(key, value)] = entry.items()
        if isinstance(value, Mapping):
            return {"id": key, **value}
    return entry


def _transposed(columns: Mapping[Any, Sequence[Any]], source: str) -> list[dict[Any, Any]]:
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in columns.items())
        raise WorkbenchError(f"The lists of {source} differ in length: {lengths}.")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _from_records(
    records: Sequence[Any], numbers: Sequence[int], source: str, unit: str, named: Named
) -> Table:
    if not any(isinstance(record, Mapping) for record in records):
        return Table(source, {"text": list(records)}, numbers, unit, named, bare=True)
    for number, record in zip(numbers, records, strict=True):
        if not isinstance(record, Mapping):
            raise WorkbenchError(f"{source}, {unit} {number}: expected a record, but found {brief(record)}.")
    keys = {key: name_key(key) for key in dict.fromkeys(chain.from_iterable(records))}
    check_shape(source, len(records), len(keys))
    columns: dict[str, list[Any]] = {}
    by_key: dict[Any, list[Any]] = {}
    for row, record in enumerate(records):
        for key, value in record.items():
            if key not in by_key:
                # One record may spell a key in another letter case.
                others = [other for other in by_key if other not in record and keys[other] == keys[key]]
                by_key[key] = (
                    by_key[others[0]] if others else columns.setdefault(str(key), [None] * len(records))
                )
            by_key[key][row] = value
    return Table(source, columns, numbers, unit, named)
