"""CSV, TSV and Excel: rows of cells under a header, which may have title rows above it."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.files import Lines, check_size
from workbench.readers.table import MAX_COLUMNS, Table, check_shape, count_known
from workbench.readers.values import Pool, as_label, is_blank

Named = Mapping[str, list[str]]
Row = tuple[int, Sequence[Any]]

_HEADER_WITHIN = 30
_SHEET_ROWS = 2**20
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def find_header(lines: Lines, named: Named) -> tuple[int, int, str]:
    """(How many column names it has, its line from 0, its delimiter) for the likeliest header."""
    candidates = [
        (
            _header_rank(next(csv.reader([line[:20_000].replace("\r", " ")], delimiter=mark), []), named),
            -at,
            mark in line,
            mark,
        )
        for at, line in enumerate(islice(lines, _HEADER_WITHIN))
        for mark in "\t;,"
    ]
    (known, _), line, _, delimiter = max(candidates)
    return known, -line, delimiter


def _header_rank(cells: Sequence[Any], named: Named) -> tuple[int, int]:
    known = count_known(cells, named)
    filled = sum(not is_blank(cell) for cell in cells)
    return known, filled if known else min(filled, 2)


def read_delimited(lines: Lines, named: Named) -> Table:
    _, start, delimiter = find_header(lines, named)
    body = islice(lines, start, None)
    header = next(body)
    if delimiter not in header:  # one column, whose texts may hold any mark
        delimiter = "\t" if lines.path.suffix.lower() == ".tsv" else "\x1f"
    tabs = header.count("\t")
    if delimiter == "\t" and all(line.count("\t") == tabs or not line.strip() for line in body):
        rows = _plain_tsv_rows(lines, start)
    else:
        rows = csv_rows(lines, start, delimiter)
    pool = Pool()
    shared = ((number, list(map(pool.share, cells))) for number, cells in rows)
    return _table(shared, str(lines.path), "line", named, from_text=True)


def _plain_tsv_rows(lines: Lines, start: int) -> Iterator[Row]:
    """Many TSV files quote nothing, so a text may open with a quotation mark of its own."""
    body = islice(lines, start + 1, None)
    cells = (cell for line in body if line.strip() for cell in line.split("\t") if cell)
    single_quotes = all(len(cell) > 1 and cell[0] == cell[-1] == "'" for cell in cells)

    def unquote(cell: str) -> str:
        if single_quotes and cell[:1] == "'":
            return cell[1:-1].replace("''", "'")
        return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell

    for number, line in islice(enumerate(lines, 1), start, None):
        yield number, [unquote(cell) for cell in line.split("\t")]


def csv_rows(lines: Lines, start: int, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(
        (f"{line}\n" for line in islice(lines, start, None)),
        delimiter=delimiter,
        strict=True,
        skipinitialspace=True,
    )
    number = start + 1
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise WorkbenchError(
            f"{lines.path}, line {number}: a quotation mark is unclosed or misplaced, or a cell is too long "
            f"({error})."
        ) from None


def read_workbook(data: bytes, path: Path, named: Named) -> Table:
    """The sheet with the likeliest header."""
    import openpyxl

    try:
        check_size(path, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        headers = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers state wrong ones
            for at, cells in enumerate(islice(sheet.iter_rows(values_only=True), _HEADER_WITHIN)):
                headers.append((_header_rank(cells[:MAX_COLUMNS], named), sheet, at))
        if not headers:
            raise WorkbenchError(f"{path} is empty.")
        best, sheet, start = max(headers, key=lambda header: header[0])
        if len(rivals := dict.fromkeys(other.title for rank, other, _ in headers if rank == best)) > 1:
            raise WorkbenchError(
                f"{path} has a table on several sheets ({', '.join(rivals)}). Save each as a file of its own."
            )
        return _table(_sheet_rows(sheet, start), str(path), "row", named, from_text=False)
    except WorkbenchError:
        raise
    except Exception as error:  # openpyxl meets a damaged file with errors of many kinds
        raise WorkbenchError(f"{path} is not a readable Excel workbook: {error}.") from None


def _sheet_rows(sheet: Any, start: int) -> Iterator[Row]:
    width = 0
    for number, cells in enumerate(sheet.iter_rows(min_row=start + 1, values_only=True), start + 1):
        if number > _SHEET_ROWS:
            raise ValueError(f"it has more than Excel's limit of {_SHEET_ROWS:,} rows")
        # Formatting leaves empty cells, as far as the sheet's last column.
        filled = ["" if cell is None else cell for cell in cells[: MAX_COLUMNS + 1]]
        width = width or len(filled)
        yield number, filled and filled + [""] * (width - len(filled))


def _table(rows: Iterable[Row], source: str, unit: str, named: Named, *, from_text: bool) -> Table:
    rows = iter(rows)
    header_number, header = next(rows)
    names = [as_label(name) for name in header]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise WorkbenchError(f"{source}, {unit} {header_number}: two columns are called {name!r}.")
    width = max((at for at, name in enumerate(names, 1) if name), default=0)
    # Columns with no name, such as pandas' index, are left out.
    columns: dict[int, list[Any]] = {at: [] for at, name in enumerate(names) if name}
    numbers: list[int] = []
    empty_rows = []
    for number, cells in rows:
        check_shape(source, len(numbers), width)
        if all(map(is_blank, cells)):
            empty_rows.append(len(numbers))
        elif len(cells) < width or not all(map(is_blank, cells[width:])):
            raise WorkbenchError(
                f"{source}, {unit} {number}: the row has {len(cells)} cells, but the header on {unit} "
                f"{header_number} names {width}. A value that holds the separator needs quotation marks."
            )
        elif cells != header:  # files joined with `cat` repeat their header
            numbers.append(number)
            for at, column in columns.items():
                column.append(cells[at])
    by_name = {names[at]: column for at, column in columns.items()}
    return Table(source, by_name, numbers, unit, named, from_text=from_text, empty_rows=empty_rows)
