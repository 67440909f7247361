"""The default method through the API, and on public data."""

import json
import random

import pytest

from workbench.faithfulness import get_method
from workbench.readers import read_dataset
from workbench.records import Case


def test_references_and_the_template_baseline_can_be_flagged(wb, tmp_path, require_models):
    require_models(*get_method().models)
    triples = [["Mira_Holt", "birthPlace", "Bergen"], ["Mira_Holt", "employer", "Equinor"]]
    texts = ["Mira Holt, born in Bergen, works for Equinor.", "Mira Holt was born in Bergen."]
    lines = [
        json.dumps({"id": str(n), "triples": triples, "references": [text]}) for n, text in enumerate(texts)
    ]
    (tmp_path / "d.jsonl").write_text("\n".join(lines))
    ds = wb.add_dataset("d", tmp_path / "d.jsonl")
    assert ds.flags(systems="reference-1").omission.tolist() == [False, True]
    assert ds.scores(["entailed-rate"], systems="template-baseline").score.tolist() == [1]


def test_peoples_texts_are_seldom_flagged_unless_the_facts_change(public_data, require_models):
    method = get_method()
    require_models(*method.models)
    inputs = read_dataset(public_data / "webnlg2020" / "en" / "test.xml").inputs
    sample = random.Random(0).sample([item for item in inputs if 2 <= len(item.triples) <= 4], 40)

    def flags(edit):
        cases = [Case(type(item)("", edit(item.triples)), item.references[:1]) for item in sample]
        judgements = method.judge(cases)
        return sum(j.omission for j in judgements), sum(j.hallucination for j in judgements)

    assert max(flags(lambda triples: triples)) <= 8
    assert flags(lambda triples: (*triples, (triples[0][0], "sponsor", "Holt_Marine")))[0] >= 38
    assert flags(lambda triples: triples[:-1])[1] >= 30


def test_the_queue_is_ordered_by_certainty(demo, require_models):
    require_models(*get_method().models)
    chosen = {"systems": "embellisher", "where": {"size": 3}}
    queue = demo.flag_queue(**chosen)
    assert set(queue.flag) == {"omission", "hallucination"}
    assert queue.score.is_monotonic_decreasing
    assert queue.score.min() > 0.5
    least_said = demo.fact_flags(**chosen).groupby("input_id").probability.min()
    omissions = queue[queue.flag == "omission"]
    assert omissions.score.tolist() == pytest.approx((1 - least_said[omissions.input_id]).tolist())
