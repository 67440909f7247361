"""Tables as CSV, xlsx, JSON, Markdown, booktabs LaTeX and plain text. Users' text stays text in each."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd

from workbench.errors import unknown
from workbench.export.paper import Cell, PaperTable, paper_table

_LATEX_SPECIALS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a line break, LaTeX would read these as the break's own options.
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    "\r": " ",
    "−": "$-$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "×": r"$\times$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
}


def latex_text(text: str) -> str:
    # The braces stop two hyphens from becoming a dash.
    return re.sub(r"-(?=-)", "-{}", text.translate(str.maketrans(_LATEX_SPECIALS)))


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$~&#!:])", r"\\\1", re.sub(r"[\r\n]+", " ", text))


def to_csv(table: pd.DataFrame) -> str:
    """A text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def guarded(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value) else value

    texts = table.select_dtypes(exclude=["number", "bool", "datetime", "datetimetz"]).columns
    safe = table.assign(**{name: table[name].map(guarded) for name in texts})
    return safe.rename(columns=lambda name: str(guarded(name))).to_csv(index=False, lineterminator="\n")


def to_json(table: pd.DataFrame) -> str:
    return (
        table.to_json(orient="records", force_ascii=False, date_format="iso", double_precision=15, indent=1)
        + "\n"
    )


def to_xlsx(table: pd.DataFrame) -> bytes:
    # Excel has no time zones; times are UTC.
    times = {name: table[name].dt.tz_convert(None) for name in table.select_dtypes("datetimetz").columns}
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        sheet = writer.book.add_worksheet("table")
        # XlsxWriter would still take `{=...}` for an array formula.
        sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell) if cell[2] else None)
        table.assign(**times).to_excel(writer, sheet_name="table", index=False, freeze_panes=(1, 0))
        sheet.autofit()
    return file.getvalue()


@dataclass(frozen=True)
class _Markup:
    escape: Callable[[str], str] = field(default=lambda text: " ".join(text.split()))
    bold: str = "{}"
    mark: str = " {}"
    aside: str = " {}"

    def rows(self, paper: PaperTable) -> list[list[str]]:
        return [
            [self.escape(name) for name in paper.header],
            *([self._cell(c) for c in row] for row in paper.rows),
        ]

    def _cell(self, cell: Cell) -> str:
        text = self.escape(cell.text)
        parts = [self.bold.format(text) if cell.best else text]
        parts += [
            form.format(self.escape(part))
            for form, part in [(self.mark, cell.mark), (self.aside, cell.aside)]
            if part
        ]
        return "".join(parts)


def to_latex(table: pd.DataFrame) -> str:
    paper = paper_table(table)
    markup = _Markup(latex_text, r"\textbf{{{}}}", r"\textsuperscript{{{}}}", r" {{\scriptsize {}}}")
    header, *rows = (" & ".join(row) + r" \\" for row in markup.rows(paper))
    lines = [
        r"% Needs \usepackage{booktabs}.",
        *(f"% {' '.join(note.split())}" for note in paper.notes),
        rf"\begin{{tabular}}{{{''.join('r' if right else 'l' for right in paper.numeric)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"),
    ]
    return "\n".join(lines) + "\n"


def to_markdown(table: pd.DataFrame) -> str:
    paper = paper_table(table)
    header, *rows = _Markup(markdown_text, "**{}**").rows(paper)
    rule = ["---:" if right else "---" for right in paper.numeric]
    lines = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
    return "\n".join([*lines, *(f"\n{markdown_text(note)}" for note in paper.notes)]) + "\n"


def to_text(table: pd.DataFrame) -> str:
    from tabulate import tabulate

    paper = paper_table(table)
    header, *rows = _Markup().rows(paper)
    return "\n".join(
        [tabulate(rows, header, disable_numparse=True), *([""] if paper.notes else []), *paper.notes, ""]
    )


FORMATS: dict[str, Callable[[pd.DataFrame], str | bytes]] = {
    "table": to_text,
    "csv": to_csv,
    "json": to_json,
    "latex": to_latex,
    "markdown": to_markdown,
    "xlsx": to_xlsx,
}
SUFFIXES = {
    ".txt": "table",
    ".csv": "csv",
    ".json": "json",
    ".tex": "latex",
    ".md": "markdown",
    ".xlsx": "xlsx",
}


def render(table: pd.DataFrame, format: str) -> str | bytes:
    if format not in FORMATS:
        raise unknown("table format", format, FORMATS)
    # A pivot or a grouping keeps its labels in the index.
    return FORMATS[format](table.reset_index() if any(table.index.names) else table)
