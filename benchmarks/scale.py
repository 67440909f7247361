"""Commands, API calls and pages at 28 thousand, 280 thousand and a million outputs.

    python benchmarks/scale.py [--copies 1 10 36] [--keep FOLDER]

Commands run in fresh processes, so their times include starting Python and reading the store.
API calls run once each, in this order, in one process that has read the scores.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from page_latency import latencies
from scale_data import write_study
from tabulate import tabulate

from workbench import Workbench

# Seconds, at the largest size. Memory must stay under 4 GB throughout.
TARGETS = {
    "import": 60,
    "BLEU, chrF++ and TER": 600,
    "workbench scores --by category": 5,
    "page: next example": 0.3,
}
MOST_GIGABYTES = 4


def command(store: Path, *arguments: object) -> tuple[float, float]:
    """Seconds and peak gigabytes."""
    start = time.perf_counter()
    words = [sys.executable, "-m", "workbench", *map(str, arguments), "--store", str(store)]
    with tempfile.TemporaryFile() as log:
        _, status, usage = os.wait4(subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=log).pid, 0)
        log.seek(0)
        assert status == 0, log.read().decode()
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def commands(folder: Path, store: Path, copies: int) -> Iterator[tuple[str, tuple[float, float]]]:
    inputs, outputs = write_study(folder, copies)
    first, second = (
        command(store, "add-dataset", "webnlg", inputs),
        command(store, "add-system", "webnlg", *outputs),
    )
    yield "import", (first[0] + second[0], max(first[1], second[1]))
    yield "BLEU, chrF++ and TER", command(store, "scores", "webnlg", "--resamples", 0)
    for name, *arguments in [
        ("scores --by category", "webnlg"),
        ("leaderboard", "webnlg"),
        ("compare --by size", "webnlg", "bt5", "TGen"),
        ("findings", "webnlg"),
        ("report", "webnlg", "-o", folder / "report.html"),
        ("outputs", "webnlg", "--system", "bt5", "--format", "csv"),
        ("tags", "webnlg"),
        ("sql", "SELECT system, avg(length(text)) FROM outputs GROUP BY ALL"),
        ("backup", folder / "backup.duckdb"),
    ]:
        yield f"workbench {name}", command(store, *name.split(), *arguments)


def calls(store: Path) -> Iterator[tuple[str, float]]:
    dataset = Workbench(store)["webnlg"]
    dataset.scores(resamples=0)
    for name, call in {
        "scores by category": lambda: dataset.scores(by="category"),
        "leaderboard": dataset.leaderboard,
        "compare by size": lambda: dataset.compare("bt5", "TGen", by="size"),
        "findings": dataset.findings,
        "head_to_head": lambda: dataset.head_to_head("bt5", "TGen").wins,
        "head_to_head's n-grams": lambda: dataset.head_to_head("bt5", "TGen").ngrams,
        "examples, worst first": lambda: dataset.examples(sort="worst"),
        "search": lambda: dataset.examples({"search": "airport"}),
        "show": lambda: dataset.show("Id7-0").html(),
        "tag": lambda: dataset.tag("bt5", "Id7-0", "omission", fact=0),
        "outputs": dataset.outputs,
    }.items():
        start = time.perf_counter()
        call()
        yield f"API: {name}", time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, nargs="+", default=[1, 10, 36])
    parser.add_argument("--keep", type=Path, help="leave the files and stores in this folder")
    arguments = parser.parse_args()
    table: dict[str, list[str]] = {}
    seconds: dict[str, float] = {}
    peak = 0.0

    def record(name: str, taken: float, gigabytes: float = 0) -> None:
        seconds[name] = taken
        table.setdefault(name, []).append(f"{taken:.2f} s" + (f", {gigabytes:.1f} GB" if gigabytes else ""))
        print(name, table[name][-1], file=sys.stderr, flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        folders = [(arguments.keep or Path(scratch)) / str(copies) for copies in arguments.copies]
        # A child's peak memory starts from its parent's, so commands come before this process holds a study.
        for copies, folder in zip(arguments.copies, folders, strict=True):
            folder.mkdir(parents=True)
            for name, (taken, gigabytes) in commands(folder, folder / "study.duckdb", copies):
                record(name, taken, gigabytes)
                peak = max(peak, gigabytes)
        for folder in folders:
            for name, taken in calls(folder / "study.duckdb"):
                record(name, taken)
            for name, times in latencies(folder / "study.duckdb", rounds=2).items():
                record(f"page: {name}", float(np.percentile(times, 95)))
    header = ["", *(f"{copies * 16 * 1779:,} outputs" for copies in arguments.copies)]
    print(tabulate([[name, *cells] for name, cells in table.items()], header, "github"))
    missed = [name for name, limit in TARGETS.items() if seconds[name] > limit] + ["memory"] * (
        peak > MOST_GIGABYTES
    )
    sys.exit(f"Missed: {', '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
