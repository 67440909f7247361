"""The quality estimator against RatPred (Dušek et al. 2019), and the time that training takes.

Targets: Pearson 0.45 on ratings-2017 (RatPred 0.369), and pairwise accuracy 0.77 on E2E (RatPred 0.740).
"""

import argparse
import tempfile
import time
from pathlib import Path

from metrics_data import DATA

from workbench import Dataset, Workbench
from workbench.export.tables import to_text
from workbench.quality.judgements import from_table
from workbench.quality.pretrained import Pretrained
from workbench.quality.training import Trainer
from workbench.quality.validation import agreement


def ratings_2017(store: Workbench) -> Dataset:
    file, columns = DATA / "ratings-2017" / "medians.csv", {"triples": "mr", "output": "sys_ref"}
    dataset = store.add_dataset("ratings-2017", file, columns=columns, replace=True)
    dataset.add_ratings(file, criteria="quality", columns=columns)
    return dataset


def e2e(store: Workbench) -> Dataset:
    outputs = sorted((DATA / "e2e" / "outputs").iterdir())
    dataset = store.add_dataset("e2e", DATA / "e2e" / "testset_w_refs.csv", systems=outputs, replace=True)
    dataset.add_ratings(DATA / "e2e" / "ratings.csv", criteria="quality")
    return dataset


def cross_validate(dataset: Dataset, pretrained: bool) -> None:
    start, cpu = time.perf_counter(), time.process_time()
    estimator = dataset.train_estimator(name=dataset.name, pretrained=pretrained, replace=True)
    print(f"{dataset.name}: {time.perf_counter() - start:.0f} s, {time.process_time() - cpu:.0f} s of CPU")
    print(to_text(estimator.quality()), flush=True)


def raters_agreement(dataset: Dataset) -> None:
    """How often two raters who both prefer one of the same two texts prefer the same one."""
    ratings = dataset.ratings()[["input_id", "comparison", "annotator", "text", "value"]]
    pairs = ratings.merge(ratings, on=["input_id", "comparison", "annotator"])
    pairs = pairs.query("text_x < text_y and value_x != value_y").eval("first = value_x > value_y")
    votes = pairs.merge(pairs, on=["input_id", "text_x", "text_y"]).query("annotator_x < annotator_y")
    print(
        f"Two raters agree on {(votes['first_x'] == votes['first_y']).mean():.3f} of {len(votes):,} such pairs"
    )


def split_8_1_1(dataset: Dataset, pretrained: bool) -> None:
    """Every setting is chosen within the eight tenths, so the development tenth is only reported."""
    judgements = from_table(dataset._training_table(["quality"]))
    trainer = Trainer(judgements, Pretrained("en") if pretrained else None, database=dataset._database)
    tenths = trainer.judgements.folds(10, seed=0)
    _, scores = trainer.fit(tenths > 1)
    for tenth, part in enumerate(["test", "development"]):
        print(f"{dataset.name}, split 8:1:1 by input: the {part} tenth")
        print(to_text(agreement(trainer.judgements.among(tenths == tenth), scores, seed=0)))


if __name__ == "__main__":
    datasets = {"ratings-2017": ratings_2017, "e2e": e2e}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=datasets)
    parser.add_argument("--no-pretrained", dest="pretrained", action="store_false")
    parser.add_argument("--store", type=Path, help="keeps the model's readings, so times are then too short")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = Workbench(arguments.store or Path(folder) / "study.duckdb")
        for name in [arguments.only] if arguments.only else datasets:
            cross_validate(dataset := datasets[name](store), arguments.pretrained)
            if name == "e2e":
                split_8_1_1(dataset, arguments.pretrained)
                raters_agreement(dataset)
