"""A highlighted example as LaTeX."""

import re
from collections.abc import Iterator, Sequence

from workbench.example import Output
from workbench.export.tables import latex_text
from workbench.records import Input
from workbench.views.markup import marked_runs, readable
from workbench.views.palette import fact_colour

_PREAMBLE = (
    r"% Needs \usepackage{booktabs,tabularx,xcolor}; text beyond Latin letters needs a font that has it."
)


def example_latex(item: Input, references: Sequence[Output], groups: Sequence[Sequence[Output]]) -> str:
    """Each group is the systems that wrote one text."""
    facts = [
        ("" if index else "Facts", _marked(" | ".join(map(readable, triple)), index) + _number([index]))
        for index, triple in enumerate(item.triples)
    ]
    sections = [
        facts,
        [("" if index else "Reference", _text(item, each)) for index, each in enumerate(references)],
        [(", ".join(each.system for each in group), _text(item, group[0])) for group in groups],
    ]
    rows = ["\n".join(rf"{latex_text(name)} & {cell} \\" for name, cell in rows) for rows in sections if rows]
    colours = (
        rf"\definecolor{{fact{i}}}{{HTML}}{{{fact_colour(i)[1:].upper()}}}%" for i in range(len(facts))
    )
    lines = [
        _PREAMBLE,
        r"{\setlength{\fboxsep}{0.8pt}%",
        *colours,
        r"\begin{tabularx}{\linewidth}{l>{\raggedright\arraybackslash}X}",
        *(r"\toprule", "\n\\midrule\n".join(rows), r"\bottomrule", r"\end{tabularx}}"),
    ]
    return "\n".join(lines) + "\n"


def _text(item: Input, output: Output) -> str:
    if not (output.text or "").strip():
        return r"\emph{(no output)}" if output.text is None else r"\emph{(empty)}"
    runs = (
        _marked(run.text, run.facts[0] if run.facts else None, run.unsupported is not None)
        + _number(run.ends)
        for run in marked_runs(output)
    )
    return "".join([*runs, *_verdicts(item, output)])


def _marked(text: str, fact: int | None, unsupported: bool = False) -> str:
    """Word by word, since a line cannot break inside a box."""

    def mark(word: str) -> str:
        word = latex_text(word)
        word = rf"\underline{{\textbf{{{word}}}}}" if unsupported else word
        return word if fact is None else rf"\colorbox{{fact{fact}!28}}{{\strut {word}}}"

    return " ".join(mark(word) if word else "" for word in re.split(r"\s+", text))


def _number(facts: Sequence[int]) -> str:
    return rf"\textsubscript{{({','.join(map(str, facts))})}}" if facts else ""


def _verdicts(item: Input, output: Output) -> Iterator[str]:
    for index, fact in enumerate(output.judgement.facts if output.judgement else ()):
        if fact.status != "said":
            yield rf" \emph{{[{fact.status}: {latex_text(item.triples[index][1])}{_number([index])}]}}"
