"""Tell a source's format by its content and its extension, and read it into a table."""

import io
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers import documents, grids
from workbench.readers.files import Lines, as_path, check_size, read_bytes
from workbench.readers.table import Columns, Table, check_shape, checked_columns
from workbench.readers.values import Pool

Named = Mapping[str, list[str]]

_JSON, _DELIMITED = (".json", ".jsonl", ".ndjson"), (".csv", ".tsv")
_UNREAD_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file; save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text (RTF); save it as plain text",
    b"version https://git-lfs": "a Git LFS pointer, not the file itself; run `git lfs pull`",
}


def read_table(source: Any, columns: Columns | None = None) -> Table:
    """A path, a DataFrame, a Hugging Face dataset, or lists and dictionaries. Plain lines make a bare table."""
    named = checked_columns(columns)
    if path := as_path(source):
        return _read_file(read_bytes(path), path, named)
    if hasattr(source, "to_pandas"):  # Hugging Face datasets, Arrow and Polars
        source = source.to_pandas()
    if hasattr(source, "iloc"):
        return _from_pandas(source, "The table", named)
    if isinstance(source, Mapping):
        if any(hasattr(split, "to_pandas") for split in source.values()):
            raise WorkbenchError(f"Choose one split of the dataset: {', '.join(source)}.")
        return documents.from_document(_plain(source), "The dictionary", named)
    if isinstance(source, Iterable) and not isinstance(source, bytes | set | frozenset | io.IOBase):
        return documents.from_document([_plain(item) for item in source], "The list", named)
    raise WorkbenchError(f"Expected a path, a list or a table, but got {type(source).__name__}.")


def is_xml(data: bytes) -> bool:
    start = data[:400].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith((b"<?xml", b"<benchmark", b"<entries", b"<!DOCTYPE", b"<!--"))


def _read_file(data: bytes, path: Path, named: Named) -> Table:
    suffix = path.suffix.lower()
    for magic, description in _UNREAD_FORMATS.items():
        if data.startswith(magic):
            raise WorkbenchError(f"{path} is {description}.")
    if data.startswith(b"PAR1") or suffix == ".parquet":
        return _read_parquet(data, path, named)
    if data.startswith(b"PK\x03\x04") or suffix == ".xlsx":
        return grids.read_workbook(data, path, named)
    if is_xml(data):
        raise WorkbenchError(
            f"{path} is XML, which holds only a dataset, or the outputs of one with --task text-to-rdf."
        )
    lines = Lines(data, path)
    opening = "\n".join(line for _, line in islice(lines.filled(), 2))
    if next(iter(lines), None) is None or (not opening and suffix in (*_JSON, *_DELIMITED)):
        raise WorkbenchError(f"{path} is empty.")
    if opening.startswith("```") and max(lines.filled())[1].strip() == "```":
        raise WorkbenchError(
            f"{path} is wrapped in a Markdown code fence (```). Remove its first and last line."
        )
    if suffix in _JSON or _looks_like_json(opening, lines):
        return documents.read_json(lines, named)
    if suffix in _DELIMITED or _looks_delimited(lines, named):
        return grids.read_delimited(lines, named)
    texts = list(lines)
    return Table(
        str(path), {"text": texts}, range(1, len(texts) + 1), "line", named, from_text=True, bare=True
    )


def _looks_like_json(opening: str, lines: Lines) -> bool:
    if not re.match(r'\s*(\{\s*"|\[\s*[{"\[])', opening):
        return False
    return documents.is_json(opening.partition("\n")[0]) or documents.is_json("\n".join(lines))


def _looks_delimited(lines: Lines, named: Named) -> bool:
    known, line, delimiter = grids.find_header(lines, named)
    # Excel saves tab-separated tables as .txt. A sentence may list two such words, but only by commas.
    return known >= 2 if delimiter == "\t" or line == 0 else False


def _read_parquet(data: bytes, path: Path, named: Named) -> Table:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        check_shape(path, file.metadata.num_rows, len(file.schema_arrow))
        batches, size = [], 0
        # The sizes that the file states are those before its dictionaries are expanded.
        for batch in file.iter_batches(1000):
            check_size(path, size := size + batch.nbytes)
            batches.append(batch)
        return _from_pandas(
            pyarrow.Table.from_batches(batches, file.schema_arrow).to_pandas(), str(path), named
        )
    except WorkbenchError:
        raise
    except Exception as error:  # damaged metadata ends in errors of many kinds
        raise WorkbenchError(f"{path} is not a readable Parquet file: {error}") from None


def _from_pandas(frame: Any, source: str, named: Named) -> Table:
    # An index of strings, or one with a name, holds ids. Row numbers left by filtering or sorting do not.
    if frame.index.names == [None] and frame.index.inferred_type == "string":
        is_free = frame.ndim == 1 or "id" not in frame.columns
        frame = frame.rename_axis("id") if is_free else frame
    if frame.ndim == 1:
        frame = frame.to_frame(frame.name if frame.name not in (None, *frame.index.names) else "text")
        bare = frame.index.names == [None]
        frame = frame.set_axis(["text"], axis=1) if bare else frame
    else:
        bare = False
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    if frame.columns.has_duplicates:
        raise WorkbenchError(
            f"{source} has two columns called {frame.columns[frame.columns.duplicated()][0]!r}."
        )
    columns = {}
    for name, column in frame.items():
        if not str(name).startswith("Unnamed: "):
            values = column.astype(object).where(column.notna(), None).tolist()
            plain = map(_plain, values) if column.dtype == object else values
            columns[str(name).strip()] = list(map(Pool().share, plain))
    return Table(source, columns, range(1, len(frame) + 1), "row", named, bare=bare)


def _plain(value: Any, depth: int = 5) -> Any:
    """Python's own types for NumPy's arrays and numbers, as deep as any format looks."""
    if value is None or isinstance(value, str) or not depth:
        return value
    if isinstance(value, Mapping):
        return {key: _plain(item, depth - 1) for key, item in value.items()}
    if hasattr(value, "tolist"):
        value = value.tolist()
    return [_plain(item, depth - 1) for item in value] if isinstance(value, list | tuple) else value
