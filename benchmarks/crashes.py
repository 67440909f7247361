"""`kill -9` at random moments of importing, scoring, flagging and tagging, all on one store.

    python benchmarks/crashes.py [--kills 100]

After each kill the store must open, hold every acknowledged tag and system, hold no half-imported system, and
finish the interrupted scores. The first failure stops the run.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tqdm import trange

from workbench import Workbench
from workbench.quickstart import load_demo

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from faults import KINDS, kill_once


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills, chance = parser.parse_args().kills, random.Random(0)
    acknowledged: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "study.duckdb")
        dataset = load_demo(Workbench(store))
        at_first = len(dataset.systems)
        for number in trange(kills, unit=" kills"):
            kind = KINDS[number % len(KINDS)]
            acknowledged["tags" if kind == "tag" else "systems"] += kill_once(
                store, kind, f"k{number}", chance
            )
        assert len(dataset.tags()) >= acknowledged["tags"]
        assert len(dataset.systems) >= at_first + acknowledged["systems"]
    print(
        f"{kills} kills lost none of {acknowledged['tags']:,} tags and {acknowledged['systems']:,} systems."
    )


if __name__ == "__main__":
    main()
