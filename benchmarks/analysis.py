"""How fast the analysis is on WebNLG 2020 once it is scored, and whether its statistics keep their promises.

    python benchmarks/analysis.py [speed] [coverage] [findings]

`coverage` treats the test set as a population and draws samples from it. `findings` shuffles the fields, and
plants defects by cutting one system's outputs in half on a random predicate or size.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from itertools import zip_longest
from pathlib import Path
from statistics import median

from metrics_data import DATA
from sacrebleu.metrics import BLEU, CHRF
from tabulate import tabulate

from workbench import Dataset, Workbench
from workbench.quickstart import load_files
from workbench.scorer import Metric

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from simulations import clustered_events, error_rates, false_alarms, planted_rank, statistics_of

RUNS = 2000


def seconds(call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def sacrebleu_breakdown(dataset: Dataset) -> None:
    """Its own bootstrap intervals, for one system, without TER."""
    table = dataset.outputs(systems=dataset.systems[:1]).merge(dataset.inputs()[["input_id", "references"]])
    for _, part in table.groupby("category"):
        for metric in (BLEU(force=True), CHRF(word_order=2)):
            metric.corpus_score(
                part["text"].tolist(), list(zip_longest(*part["references"])), n_bootstrap=1000
            )


def speed(dataset: Dataset) -> bool:
    # A new seed each time, so that no answer is remembered.
    breakdown = median(seconds(lambda s=s: dataset.scores(by="category", seed=s)) for s in range(1, 6))
    peer = seconds(lambda: sacrebleu_breakdown(dataset)) * len(dataset.systems)
    search = max(seconds(lambda s=s: dataset.findings(seed=s)) for s in range(3))
    code = "from workbench import Workbench"
    importing = median(
        seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True)) for _ in range(5)
    )
    print(f"Every category with intervals: {breakdown:.2f} s (target 0.5 s)")
    print(f"  sacrebleu, without TER, scaled from one system: {peer:.0f} s, {peer / breakdown:.0f}x")
    print(f"Findings, the slowest of three: {search:.2f} s (target 3 s)")
    print(f"Starting Python and `{code}`: {importing:.2f} s (target 1 s)")
    return breakdown < 0.5 and search < 3 and importing < 1


def coverage(dataset: Dataset) -> bool:
    rate = Metric("rate", "Rate", None, lambda sums: sums[..., 0] / sums[..., 1], rate=(0, 1))
    populations = {name: statistics_of(dataset, name, ["bt5", "TGen"]) for name in dataset.default_metrics}
    populations |= {f"a rate of {share}": (rate, clustered_events(share)) for share in (0.02, 0.2)}
    rows = [
        [name, size, *100 * error_rates(*population, size, RUNS)]
        for name, population in populations.items()
        for size in (10, 30, 300)
    ]
    header = ["", "inputs", "score covered, %", "difference covered, %", "true null rejected, %"]
    print(tabulate(rows, header, "github", floatfmt=".1f"))
    return all(min(row[2:4]) > 92 and row[4] < 6.5 for row in rows)


def findings(dataset: Dataset) -> bool:
    alarms = false_alarms(dataset, [statistics_of(dataset, "chrf++", dataset.systems)], 500)
    print(f"With shuffled fields, {alarms:.1%} of 500 runs find anything (target 5%)")
    chance, systems = random.Random(0), dataset.systems
    predicates = dataset.values("predicate")
    kinds = {
        "a size": [{"size": size} for size in dataset.values("size")],
        "a predicate of 30 inputs or more": [
            {"predicate": name} for name, n in predicates.items() if n >= 30
        ],
        "a predicate of 10 to 29": [{"predicate": name} for name, n in predicates.items() if 10 <= n < 30],
    }
    missed = 0
    for kind, slices in kinds.items():
        ranks = [planted_rank(dataset, chance.choice(systems), chance.choice(slices)) for _ in range(20)]
        top = sum(rank is not None and rank <= 3 for rank in ranks)
        print(f"Planted on {kind}: in the top three {top} of 20 times; ranks {ranks}")
        missed += 20 - top
    return alarms <= 0.05 and missed <= 6


def main() -> None:
    parts = {"speed": speed, "coverage": coverage, "findings": findings}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*")
    chosen = [parts[name] for name in parser.parse_args().parts or parts]
    folder = DATA / "webnlg2020" / "en"
    with tempfile.TemporaryDirectory() as scratch:
        store = Workbench(Path(scratch, "study.duckdb"))
        dataset = load_files(store, folder / "test.xml", sorted((folder / "outputs").glob("*.txt")))
        dataset.scores(resamples=0)
        met = [part(dataset) for part in chosen]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
