"""Scores on public data, against sacrebleu's and the WebNLG challenges'."""

import csv
from functools import cache

import pytest
from metrics.metric_cases import corpus_score, outputs
from sacrebleu.metrics import BLEU, CHRF, TER

from workbench.metrics import DEFAULT_METRICS, get_metric
from workbench.readers import read_dataset, read_outputs
from workbench.records import Case


@cache
def read_inputs(data, folder):
    if folder == "e2e":
        return read_dataset(data / "e2e/testset_w_refs.csv").inputs
    lang = folder[-2:]
    test_set = data / "webnlg2020" / ("ru" if lang == "ru" else "en") / "test.xml"
    return read_dataset(
        test_set, references=sorted((data / folder).glob("reference*")) or None, lang=lang
    ).inputs


def read_cases(data, folder, system):
    inputs = read_inputs(data, folder)
    file = data / folder / "outputs" / f"{system}.{'tsv' if folder == 'e2e' else 'txt'}"
    return [Case(item, [text]) for item, text in zip(inputs, read_outputs(file, inputs), strict=True)]


def test_every_recorded_sacrebleu_score(public_data):
    with (public_data / "sacrebleu-2.6.0.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    for row in rows:
        cases = [
            case
            for case in read_cases(public_data, row["dataset"], row["system"])
            if row["slice"]
            in ("all", f"category={case.input.fields.get('category')}", f"size={len(case.input.triples)}")
        ]
        assert len(cases) == int(row["n"])
        for name in filter(row.get, DEFAULT_METRICS):
            assert corpus_score(name, cases) == pytest.approx(float(row[name]), abs=5.1e-5), (name, row)


@pytest.mark.parametrize(
    ("folder", "system"), [("webnlg2020/en", "NILC"), ("webnlg2020/ru", "med"), ("e2e", "chen")]
)
@pytest.mark.parametrize(
    ("name", "oracle", "step"), [("bleu", BLEU(), 5), ("chrf++", CHRF(word_order=2), 10), ("ter", TER(), 150)]
)
def test_statistics_of_real_outputs(public_data, folder, system, name, oracle, step):
    cases = read_cases(public_data, folder, system)[::step]
    expected = [
        oracle._extract_corpus_statistics([text], [[reference] for reference in item.references])[0]
        for text, item in outputs(cases)
    ]
    assert get_metric(name).scorer.measure(cases).statistics.tolist() == expected


@pytest.mark.usefixtures("nltk_files")
def test_the_2020_challenges_ter_and_nltk_bleu(public_data):
    cases = read_cases(public_data, "webnlg2020/en", "Amazon_AI_(Shanghai)")
    assert round(corpus_score("ter-webnlg", cases), 4) == 0.4062
    assert round(corpus_score("bleu-nltk", cases), 3) == 0.535


def test_the_2023_challenges_russian_ter(public_data):
    cases = read_cases(public_data, "webnlg2023/ru", "Interno")
    assert round(corpus_score("ter-webnlg", cases, lang="ru"), 2) == 0.37
