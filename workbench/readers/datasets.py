"""Any supported source -> a dataset's inputs."""

import os
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.entries import Entry
from workbench.readers.files import as_paths, read_bytes, visible_files
from workbench.readers.references import choose_language, read_references, reference_files
from workbench.readers.rows import read_rows
from workbench.readers.sources import is_xml, read_table
from workbench.readers.table import Columns, Table
from workbench.readers.triples import holds_facts, parse_facts
from workbench.readers.values import is_blank
from workbench.readers.webnlg import read_webnlg
from workbench.records import Input


@dataclass(frozen=True)
class DatasetFile:
    inputs: list[Input]
    # Outputs found in the same table, aligned with the inputs.
    systems: dict[str, list[str | None]] = field(default_factory=dict)
    # The language asked for, or the only one that the references are labelled with.
    lang: str = "en"
    notes: list[str] = field(default_factory=list)


def read_dataset(
    source: Any, *, references: Any = None, lang: str = "en", columns: Columns | None = None
) -> DatasetFile:
    """Read a path, several paths or an in-memory table. `references` replace the source's own."""
    if source is None and references is not None:
        source, references = references, None
    files = _files(source)
    name = ", ".join(map(str, files[:3])) + ", …" * (len(files) > 3) if files else "The table"
    notes: list[str] = []
    parts = [_read_part(part, columns, notes) for part in files or [source]]
    if all(part is None for part in parts):
        entries = [Entry("", (), group) for group in read_references(files or source, None)]
    elif None in parts:
        raise WorkbenchError(
            f"{files[parts.index(None)]} holds plain lines, not inputs. Give it as references or as a system."
        )
    else:
        _tell_files_apart(files, [part or [] for part in parts])
        entries = [entry for part in parts for entry in part or []]
    if not entries:
        raise WorkbenchError(f"{name} holds no inputs.")
    if len({entry.id for entry in entries} - {""}) < len(entries):
        for number, entry in enumerate(entries, 1):
            entry.id = str(number)

    groups = (
        [e.references for e in entries] if references is None else read_references(references, len(entries))
    )
    texts, lang = choose_language(groups, lang, name)
    inputs = [Input(e.id, e.triples, group, e.fields) for e, group in zip(entries, texts, strict=True)]
    systems = dict.fromkeys(system for entry in entries for system in entry.outputs)
    return DatasetFile(inputs, {s: [entry.outputs.get(s) for entry in entries] for s in systems}, lang, notes)


def _files(source: Any) -> list[Path]:
    """The files that a source names, in order; none for a table in memory."""
    files = []
    for path in as_paths(source):
        found = visible_files(path)
        if found != [path]:
            found = [file for file in found if file.suffix.lower() == ".xml"] or reference_files(path)
        if not found:
            raise WorkbenchError(f"The folder {path} holds no .xml files and no reference0, reference1, ….")
        files += found
    for file, count in Counter(file.resolve() for file in files).items():
        if count > 1:
            raise WorkbenchError(f"{file} is given twice.")
    return files


def _read_part(source: Any, columns: Columns | None, notes: list[str]) -> list[Entry] | None:
    """None where the source is plain texts, which are references."""
    if isinstance(source, Path) and (source.suffix.lower() == ".xml" or is_xml(read_bytes(source))):
        return read_webnlg(source)
    table = read_table(source, columns)
    if not table.bare:
        return read_rows(table, notes)
    return _read_bare_facts(table) if holds_facts(table.columns["text"]) else None


def _read_bare_facts(table: Table) -> list[Entry]:
    values = table.columns["text"]
    while is_blank(values[-1]):
        values.pop()
    return [Entry("", triples) for triples in table.read("text", parse_facts)]


def _tell_files_apart(files: list[Path], parts: list[list[Entry]]) -> None:
    """Where ids repeat between files, put each file's path before them: `1triples/Airport/Id1`."""
    ids = [entry.id for part in parts for entry in part]
    if len(files) < 2 or not all(ids) or len(set(ids)) == len(ids):
        return
    root = os.path.commonpath([file.absolute() for file in files])
    for file, part in zip(files, parts, strict=True):
        prefix = file.absolute().relative_to(root).with_suffix("").as_posix()
        for entry in part:
            entry.id = f"{prefix}/{entry.id}"
