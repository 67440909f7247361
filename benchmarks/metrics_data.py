"""The public data that the metrics are timed on."""

import os
from pathlib import Path

from workbench.readers import read_dataset, read_outputs
from workbench.records import Input

DATA = Path(os.environ.get("WORKBENCH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))

# Inputs, and each system's outputs for them.
Corpus = tuple[list[Input], dict[str, list[str]]]


def _read(dataset: Path, outputs: Path) -> Corpus:
    inputs = read_dataset(dataset).inputs
    files = sorted(outputs.iterdir())
    return inputs, {file.stem: [text or "" for text in read_outputs(file, inputs)] for file in files}


def webnlg() -> Corpus:
    return _read(DATA / "webnlg2020/en/test.xml", DATA / "webnlg2020/en/outputs")


def e2e() -> Corpus:
    return _read(DATA / "e2e/testset_w_refs.csv", DATA / "e2e/outputs")


def long_outputs(words: int = 200) -> Corpus:
    """Runs of WebNLG inputs, joined until their first references have that many words."""
    inputs, systems = webnlg()
    joined: Corpus = [], {name: [] for name in systems}
    start = 0
    for end in range(1, len(inputs) + 1):
        run = inputs[start:end]
        references = [" ".join(item.references[k % len(item.references)] for item in run) for k in range(3)]
        if len(references[0].split()) >= words:
            triples = tuple(triple for item in run for triple in item.triples)
            joined[0].append(Input(run[0].id, triples, tuple(references)))
            for name, texts in systems.items():
                joined[1][name].append(" ".join(texts[start:end]))
            start = end
    return joined


def rows(inputs: list[Input]) -> list[dict[str, object]]:
    """The inputs as `add_dataset` takes them."""
    return [
        {
            "id": item.id,
            "triples": [list(triple) for triple in item.triples],
            "references": list(item.references),
        }
        for item in inputs
    ]
