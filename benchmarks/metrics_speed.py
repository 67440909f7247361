"""BLEU, chrF++ and TER from an unscored store, beside sacrebleu in the same run.

    python benchmarks/metrics_speed.py [--sample-seconds 20]

Ours is the wall time of `Dataset.scores`, with saving and intervals: the median of up to three fresh stores.
sacrebleu prepares references once for all systems. Its TER is timed on a seeded random sample of outputs, and
scaled to all of them.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import zip_longest
from pathlib import Path
from statistics import median

from metrics_data import Corpus, e2e, long_outputs, rows, webnlg
from sacrebleu.metrics import BLEU, CHRF, TER

from workbench import Workbench
from workbench.metrics import DEFAULT_METRICS, get_metric
from workbench.records import Case, Input

TARGETS = {"bleu": 5, "chrf++": 5, "all three": 200}
_FIRST_USE = """
import time, numba
from workbench.metrics import DEFAULT_METRICS, get_metric
from workbench.records import Case, Input
start = time.perf_counter()
for name in DEFAULT_METRICS:
    get_metric(name).scorer.measure([Case(Input("1", (), ("a b",)), ["b a"])])
print(time.perf_counter() - start)
"""


def report_compilation() -> None:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        first, later = (
            float(subprocess.check_output([sys.executable, "-c", _FIRST_USE], env=environment))
            for _ in range(2)
        )
    print(
        f"Not included below: compiling takes {first:.1f} s once, and loading {later:.1f} s in each process."
    )


def time_ours(corpus: Corpus, metrics: list[str]) -> tuple[float, list[float]]:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 10:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "store.duckdb")
            Workbench(path).add_dataset("data", rows(corpus[0])).add_systems(corpus[1])
            start = time.perf_counter()
            table = Workbench(path)["data"].scores(metrics)
            times.append(time.perf_counter() - start)
    return median(times), [
        score for name in corpus[1] for score in table.loc[table["system"] == name, "score"]
    ]


def time_in_full(corpus: Corpus, name: str) -> tuple[float, list[float]]:
    references = list(zip_longest(*(item.references for item in corpus[0])))
    start = time.perf_counter()
    peer = (
        BLEU(force=True, references=references)
        if name == "bleu"
        else CHRF(word_order=2, references=references)
    )
    scores = [peer.corpus_score(texts, None).score for texts in corpus[1].values()]
    return time.perf_counter() - start, scores


def time_ter_on_sample(corpus: Corpus, budget: float) -> tuple[float, int]:
    outputs = [pair for texts in corpus[1].values() for pair in zip(corpus[0], texts, strict=True)]
    random.Random(0).shuffle(outputs)
    scorer, spent, count = get_metric("ter").scorer, 0.0, 0
    while (spent < budget or count < 5) and count < len(outputs):
        item, text = outputs[count]
        start = time.perf_counter()
        expected = TER().sentence_score(text, item.references)
        spent, count = spent + time.perf_counter() - start, count + 1
        assert scorer.measure([Case(item, [text])]).statistics.tolist() == [
            [expected.num_edits, expected.ref_length]
        ]
    return spent * len(outputs) / count, count


def compare(title: str, corpus: Corpus, budget: float) -> bool:
    ours, theirs = {}, {}
    for name in ("bleu", "chrf++"):
        (ours[name], scores), (theirs[name], expected) = time_ours(corpus, [name]), time_in_full(corpus, name)
        assert all(abs(a - b) < 1e-9 for a, b in zip(scores, expected, strict=True))
    (ours["ter"], _), (theirs["ter"], sampled) = (
        time_ours(corpus, ["ter"]),
        time_ter_on_sample(corpus, budget),
    )
    ours["all three"], theirs["all three"] = time_ours(corpus, list(DEFAULT_METRICS))[0], sum(theirs.values())
    print(
        f"\n{title}: {len(corpus[1])} systems x {len(corpus[0])} inputs; sacrebleu's TER on {sampled} outputs"
    )
    for name, seconds in ours.items():
        target = f"  (target {TARGETS[name]}x)" if name in TARGETS else ""
        print(
            f"  {name:10}{seconds:7.2f} s   sacrebleu{theirs[name]:9.1f} s{theirs[name] / seconds:9.1f}x{target}",
            flush=True,
        )
    return all(theirs[name] / ours[name] >= target for name, target in TARGETS.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample-seconds", type=float, default=20)
    budget = parser.parse_args().sample_seconds
    report_compilation()
    time_ours(([Input("1", (("a", "b", "c"),), ("a b",))], {"warm-up": ["b a"]}), list(DEFAULT_METRICS))
    corpora = {"WebNLG 2020": webnlg, "E2E": e2e, "200-word outputs": long_outputs}
    met = [compare(title, load(), budget) for title, load in corpora.items()]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
