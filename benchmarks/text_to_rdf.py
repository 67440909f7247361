"""Text-to-RDF: agreement with the WebNLG 2020 challenge, and seconds a system (target: under 5)."""

import tempfile
import time
from pathlib import Path

import pandas as pd
from metrics_data import DATA

from workbench import Workbench

FOLDER = DATA / "webnlg2020" / "text2rdf"
CHECKED = "Amazon_AI_(Shanghai)"
PUBLISHED = {"f1-exact": 0.6892, "f1-type": 0.7000, "f1-partial": 0.6964, "f1-strict": 0.6864}


def main(store: Workbench) -> None:
    dataset = store.add_dataset("challenge", FOLDER / "test.xml", task="text-to-rdf")
    for file in sorted((FOLDER / "outputs").iterdir()):
        dataset.add_system(file.stem, file)
    # Each output of the checked system, filled up to 30 triples from those that follow it.
    sets = [text.splitlines() for text in dataset.outputs(systems=CHECKED)["text"]]
    crowded = [[line for lines in (sets * 2)[at : at + 30] for line in lines][:30] for at in range(len(sets))]
    dataset.add_system("30 candidates", crowded)

    print(f"{'':22}{'  '.join(f'{name:>10}' for name in PUBLISHED)}  seconds")
    print(f"{'published':22}{'  '.join(f'{score:10.4f}' for score in PUBLISHED.values())}")
    for system in dataset.systems:
        start = time.perf_counter()
        scores = dataset.scores(list(PUBLISHED), systems=system)["score"]
        print(
            f"{system:22}{'  '.join(f'{score:10.4f}' for score in scores)}  {time.perf_counter() - start:7.1f}"
        )

    expected = pd.read_csv(FOLDER / "amazon-per-entry.tsv", sep="\t", index_col=0).drop(columns="pairs")
    found = dataset.output_scores(systems=CHECKED).pivot(index="input_id", columns="metric", values="score")
    agree = (abs(found.loc[expected.index, list(PUBLISHED)].to_numpy() - expected.to_numpy()) < 6e-5).all(
        axis=1
    )
    print(f"{agree.sum():,} of {len(agree):,} entries have the challenge scorer's four F1s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Workbench(Path(folder) / "study.duckdb"))
