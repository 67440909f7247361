import io
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from awkward import NAME, OTHER, TEXT, add_awkward
from conftest import unavailable
from lxml import etree, html
from markdown_it import MarkdownIt

from workbench import WorkbenchError, save
from workbench.export import tables


@pytest.fixture
def awkward(wb):
    return add_awkward(wb, emoji="é")


def test_latex_compiles(awkward, tmp_path):
    if not shutil.which("pdflatex"):
        unavailable("pdflatex is not installed")
    results = [
        awkward.leaderboard(),
        awkward.scores(by="category"),
        awkward.compare(NAME, OTHER, by="category"),
        awkward.findings(),
        awkward.outputs().head(2),
        awkward.show("<u>1</u>"),
    ]
    for number, result in enumerate(results):
        save(result, tmp_path / f"part{number}.tex")
    parts = "\n\n".join(rf"\input{{part{number}}}" for number in range(len(results)))
    preamble = r"\documentclass{article}\usepackage{booktabs,tabularx,xcolor}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}{parts}\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


def test_the_best_is_bold_and_significance_is_marked(demo):
    table = demo.leaderboard(["bleu", "ter"])
    latex = tables.render(table, "latex")
    assert r"embellisher & 84 & \textbf{46.44}\textsuperscript{a}" in latex
    assert rf"\textbf{{{table[table['metric'] == 'ter']['score'].min():.2f}}}" in latex
    # Two systems need exactly as many edits, so both are best.
    assert latex.count(r"\textbf{57.97}") == 2
    assert latex.count(r"\textbf") == 3
    assert r"\textsuperscript{{*}{*}{*}}" in tables.render(demo.compare("embellisher", "rule-based"), "latex")


def test_spreadsheets_hold_text_and_numbers(awkward, tmp_path):
    table = awkward.outputs(systems=[OTHER]).head(2).assign(other=["{=1+1}", "-x"], change=-1.5)
    save(table, tmp_path / "t.xlsx")
    cells = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in cells] == table.values.tolist()
    assert "f" not in {cell.data_type for row in cells for cell in row}
    read = pd.read_csv(io.StringIO(tables.render(table, "csv")))
    assert read["text"].tolist() == ("'" + table["text"]).tolist()
    assert read["change"].tolist() == [-1.5, -1.5]


def test_markdown_reads_back_literally(awkward):
    table = awkward.outputs()[["system", "text"]].iloc[[0, -1]].assign(pipe="a | b")
    page = html.fromstring(MarkdownIt("js-default", {"html": True}).render(tables.render(table, "markdown")))
    assert [
        [cell.text_content() for cell in row] for row in page.findall(".//tbody/tr")
    ] == table.values.tolist()


def test_figures(awkward, tmp_path, browser):
    figures = {
        "lines": awkward.plot("bleu", by="size"),
        "differences": awkward.plot_difference(NAME, OTHER, "bleu", by="category"),
        "heat": awkward.plot("bleu", by="category"),
    }
    for name, figure in figures.items():
        save(figure, tmp_path / f"{name}.svg")
        assert OTHER in "".join(etree.parse(tmp_path / f"{name}.svg").getroot().itertext())
    for name in ("lines", "heat"):
        save(figures[name], tmp_path / f"{name}.pdf")
        assert (tmp_path / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_report_opens_offline(awkward, cli, page, tmp_path):
    awkward.tag(NAME, "<u>1</u>", "omission", fact=0, annotator="a")
    cli("report", awkward.name, "-o", tmp_path / "report.html", "--seed", 7)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    text = page.text_content("body")
    assert [url for url in requested if not url.startswith("data:")] == [page.url]
    assert page.evaluate("window.ran") is None
    best = awkward.leaderboard(seed=7).iloc[0]
    for part in (
        TEXT,
        OTHER,
        f"{best['score']:.2f}",
        best["signature"],
        "seed was 7",
        "0 of 80 outputs are flagged",
    ):
        assert part in text
    assert awkward.findings(seed=7)["finding"][0] in text
    assert "omission" in page.text_content("#Tags + div")


def test_mistakes_are_named(demo, tmp_path):
    for result, name, message in [
        (demo.inputs(), "t.docx", "no table format '.docx'"),
        (demo.inputs(), "absent/t.csv", "Cannot write"),
        (demo.show("1"), "t.pdf", "no example format"),
        (demo, "t.csv", "Only a table"),
    ]:
        with pytest.raises(WorkbenchError, match=message):
            save(result, tmp_path / name)


def test_a_comparison_says_what_was_compared(demo):
    table = demo.compare("terse", "rule-based", "ter")
    row, text = table.iloc[0], tables.render(table, "table")
    assert f"{row['delta']:.2f} [{row['low']:.2f}, {row['high']:.2f}]".replace("-", "−") in text
    assert "delta is terse minus rule-based." in text
    assert f"TER: {demo.scores('ter')['signature'][0]}" in text


def test_nothing_is_saved_over_a_store(demo, wb, cli):
    assert "is a store" in cli("scores", "demo", "--format", "csv", "-o", wb.path, succeeds=False).stderr
    with pytest.raises(WorkbenchError, match="is a store"):
        demo.report(wb.path, "bleu")
    assert len(demo.outputs()) == 420


def test_reshaped_tables_lose_no_row_or_label(demo):
    plain, lowered = (demo.scores("bleu", systems="terse", lowercase=choice) for choice in (False, True))
    both = tables.render(pd.concat([plain, lowered]), "table")
    assert all(f"{table['score'][0]:.2f}" in both for table in (plain, lowered))
    assert "terse" in tables.render(plain.pivot(index="system", columns="metric", values="score"), "csv")
    assert "Filter: size = 6 or 7." in tables.render(demo.scores("bleu", where={"size": [6, 7]}), "latex")
