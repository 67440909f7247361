"""Published ratings and spans, against calculations that share no code with the workbench's."""

import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from lxml import etree
from scipy import stats

from workbench import Workbench
from workbench.export import tables

pytestmark = pytest.mark.filterwarnings("ignore::workbench.WorkbenchWarning")
CRITERIA = ["Correctness", "DataCoverage", "Fluency", "Relevance", "TextStructure"]


@pytest.fixture(scope="module")
def folder(public_data):
    return public_data / "webnlg2020" / "en"


@pytest.fixture(scope="module")
def rated(folder, tmp_path_factory):
    dataset = Workbench(tmp_path_factory.mktemp("rated") / "s.duckdb").add_dataset("w", folder / "test.xml")
    dataset.add_systems(sorted((folder / "outputs").glob("*.txt")))
    assert dataset.add_ratings(folder / "ratings.csv") == 8453 * 5
    return dataset


@pytest.fixture(scope="module")
def entries(folder):
    rows = {
        entry.get("eid"): (
            entry.get("category"),
            int(entry.get("size")),
            line,
            [x.text for x in entry.iter("lex")],
        )
        for line, entry in enumerate(etree.parse(folder / "test.xml").iter("entry"))
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["category", "size", "line", "references"])


@pytest.fixture(scope="module")
def sheet(folder, entries):
    return pd.read_csv(folder / "ratings.csv").join(entries, on="input_id")


def test_importing_twice_adds_nothing(rated, folder):
    assert rated.add_ratings(folder / "ratings.csv") == 0


def test_anova_equals_the_sums_of_squares(rated, sheet):
    table = rated.anova()
    assert len(table) == 20
    for row in table.itertuples():
        values, groups = sheet[row.criterion], sheet[row.factor].nunique()
        within = ((values - values.groupby(sheet[row.factor]).transform("mean")) ** 2).sum()
        total = ((values - values.mean()) ** 2).sum()
        f = (total - within) / (groups - 1) / (within / (8453 - groups))
        expected = (8453, groups - 1, f, stats.f.sf(f, groups - 1, 8453 - groups), 1 - within / total)
        assert (row.n, row.df, row.F, row.p, row.eta_squared) == pytest.approx(expected, rel=1e-6)
    assert "takes ratings as independent" in table.attrs["notes"][0]


@pytest.mark.filterwarnings("ignore::scipy.integrate.IntegrationWarning")
def test_tukeys_letters_and_pairs_equal_scipys(rated, sheet):
    table = rated.tukey("Fluency")
    oracle = stats.tukey_hsd(*(sheet.loc[sheet["system"] == name, "Fluency"] for name in table["system"]))
    shared = [[bool(set(a) & set(b)) for b in table["group"]] for a in table["group"]]
    assert shared == (oracle.pvalue >= 0.05).tolist()
    pairs, upper = rated.tukey_pairs("Fluency"), np.triu_indices(17, 1)
    assert pairs["p_adjusted"].to_numpy() == pytest.approx(oracle.pvalue[upper], abs=1e-6)
    assert pairs["low"].to_numpy() == pytest.approx(oracle.confidence_interval().low[upper], abs=1e-4)


def test_means_and_correlations_equal_pandas_and_sacrebleu(rated, sheet, folder, entries):
    outputs = sheet.groupby(["system", "input_id"])[CRITERIA].mean()
    systems = outputs.groupby("system").mean()
    means = rated.rating_means().pivot(index="system", columns="criterion", values="mean")
    assert means.to_numpy() == pytest.approx(systems.to_numpy())

    bleu = sacrebleu.BLEU(effective_order=True)
    for file in (folder / "outputs").glob("*.txt"):
        lines, own = file.read_text().split("\n"), entries.loc[outputs.loc[file.stem].index]
        scores = [bleu.sentence_score(lines[row.line], row.references) for row in own.itertuples()]
        outputs.loc[file.stem, "bleu"] = [score.score for score in scores]
        sums = [
            np.sum([getattr(score, name) for score in scores], axis=0).tolist()
            for name in ("counts", "totals", "sys_len", "ref_len")
        ]
        systems.loc[file.stem, "bleu"] = bleu.compute_bleu(*sums).score
    for level, values in (("output", outputs), ("system", systems)):
        for kind in ("pearson", "spearman"):
            matrix = rated.correlation_matrix([*CRITERIA, "bleu"], level, kind).set_index("measure")
            assert matrix.to_numpy() == pytest.approx(values.corr(kind).to_numpy(), abs=1e-4)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tables_compile_as_latex(rated, tmp_path):
    results = (rated.anova(), rated.tukey("Fluency"), rated.correlation_matrix(CRITERIA))
    body = "\n".join(tables.render(table, "latex") for table in results)
    assert r"Amazon\_AI\_(Shanghai)" in body
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{start}\n{body}\\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, capture_output=True)


def test_e2e_quality_is_relative_within_a_comparison(wb, public_data):
    folder = public_data / "e2e"
    dataset = wb.add_dataset("e2e", next(folder.glob("test*.csv")))
    dataset.add_systems(sorted((folder / "outputs").iterdir()))
    dataset.add_ratings(folder / "ratings.csv")
    sheet = pd.read_csv(folder / "ratings.csv")
    pairs = sheet.reset_index().merge(sheet.reset_index(), on=["comparison", "input_row", "annotator"])
    pairs = pairs[pairs["index_x"] != pairs["index_y"]]
    sheet["won"] = (
        ((np.sign(pairs["quality_x"] - pairs["quality_y"]) + 1) / 2).groupby(pairs["index_x"]).mean()
    )
    sheet["missing"] = sheet["check"].str.contains("missing").astype(float).where(sheet["check"].notna())
    expected = sheet.groupby(["system", "input_row"])[["won", "missing"]].mean().groupby("system").mean()
    means = dataset.rating_means(resamples=0).pivot(index="system", columns="criterion", values="mean")
    assert means[["quality", "check-missing"]].to_numpy() == pytest.approx(expected.to_numpy())


def test_published_spans(wb, public_data):
    file = public_data / "llm-spans" / "wikidata.jsonl"
    dataset = wb.add_dataset("wikidata", file)
    assert [dataset.add_tags(file) for _ in range(2)] == [503, 0]
    records = [json.loads(line) for line in file.open(encoding="utf-8")]
    words = sorted(each["output"][span["start"] : span["end"]] for each in records for span in each["spans"])
    assert sorted(tag.text[tag.start : tag.end] for tag in dataset.tags().itertuples()) == words
    rates = dataset.tag_rates()
    assert set(rates["type"]) == {"any-error", "incorrect", "not-checkable", "misleading", "other"}
    flawed = pd.DataFrame(records).groupby("system")["spans"].agg(lambda spans: spans.map(bool).mean())
    assert rates.query("type == 'any-error'").set_index("system")["rate"].to_dict() == pytest.approx(
        flawed.to_dict()
    )
