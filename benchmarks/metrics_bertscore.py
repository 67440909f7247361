"""English BERTScore beside the bert-score package, on the same systems and a sample of WebNLG 2020 inputs.

    python benchmarks/metrics_bertscore.py [--inputs 60] [--systems 4]

Ours is timed from an unscored store and includes loading the model; the package's model is already loaded.
The package is timed twice: with a call for each system, and with all of them in one call, which embeds each
distinct text once.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from bert_score import BERTScorer
from metrics_data import rows, webnlg

from workbench import Workbench
from workbench.metrics.bertscore import BY_LANGUAGE

PARTS = ["bertscore-p", "bertscore-r", "bertscore"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=60)
    parser.add_argument("--systems", type=int, default=4)
    arguments = parser.parse_args()
    inputs, systems = webnlg()
    chosen = random.Random(0).sample(range(len(inputs)), arguments.inputs)
    # The package fails on an empty output under transformers 5.
    names = [name for name, texts in systems.items() if all(map(str.strip, texts))][: arguments.systems]
    sample = {name: [systems[name][index] for index in chosen] for name in names}
    references = [inputs[index].references for index in chosen]
    model, layer = BY_LANGUAGE["en"]
    package = BERTScorer(model_type=str(model.folder()), num_layers=layer)

    with tempfile.TemporaryDirectory() as folder:
        dataset = Workbench(Path(folder, "store.duckdb")).add_dataset(
            "data", rows([inputs[i] for i in chosen])
        )
        dataset.add_systems(sample)
        start = time.perf_counter()
        dataset.scores(PARTS)
        ours = time.perf_counter() - start
        scores = dataset.output_scores(PARTS, systems=names)["score"].to_numpy().reshape(len(PARTS), -1)

    start = time.perf_counter()
    for texts in sample.values():
        package.score(texts, references)
    apart = time.perf_counter() - start
    expected = package.score([text for texts in sample.values() for text in texts], references * len(names))
    together = time.perf_counter() - start - apart

    difference = np.abs(scores - np.array([part.tolist() for part in expected])).max()
    print(
        f"{len(names)} systems x {len(chosen)} inputs: {ours:.1f} s; largest difference {difference:.1e} (target 1e-4)"
    )
    print(f"bert-score, a call a system: {apart:.1f} s, {apart / ours:.1f}x (target 2x)")
    print(f"bert-score, one call: {together:.1f} s, {together / ours:.1f}x")
    sys.exit(0 if difference <= 1e-4 and apart >= 2 * ours else "A target was missed.")


if __name__ == "__main__":
    main()
