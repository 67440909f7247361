"""From files to a dataset in one step, in a way that can be repeated."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench import bundled
from workbench.api.dataset import Dataset
from workbench.api.workbench import Workbench
from workbench.errors import WorkbenchError
from workbench.readers import read_dataset, read_outputs, system_names

DEMO = bundled.ROOT / "data" / "demo"


def load_demo(store: Workbench) -> Dataset:
    """Adds the demo study to the store, unless it is there."""
    if "demo" in store and store["demo"].systems:
        return store["demo"]
    return load_files(store, DEMO / "inputs.jsonl", sorted((DEMO / "outputs").glob("*.txt")), name="demo")


def load_files(
    store: Workbench,
    dataset_file: Path,
    output_files: Sequence[Path],
    *,
    name: str | None = None,
    lang: str = "en",
    replace: bool = False,
) -> Dataset:
    """Imports what the store lacks. A file that differs from what is stored under its name is an error."""
    name = name or dataset_file.resolve().stem
    inputs = read_dataset(dataset_file, lang=lang).inputs
    # Read first, so that a faulty output file leaves nothing behind.
    files = dict(zip(system_names(output_files), output_files, strict=True))
    texts = {system: list(read_outputs(path, inputs)) for system, path in files.items()}
    dataset = store[name] if name in store else store.add_dataset(name, dataset_file, lang=lang)
    study = dataset._study()
    content = [[(item.id, item.triples, item.references) for item in each] for each in (inputs, study.inputs)]
    if content[0] != content[1] or study.row.lang != lang:
        raise WorkbenchError(
            f"{store.path} already has a dataset named '{name}' with other content or another language than "
            f"{dataset_file}. Give this one another --name, or another --store."
        )
    known = [system for system in files if system in study.systems]
    for system, stored in zip(known, study.texts(known, np.arange(len(inputs))), strict=True):
        if list(stored) == texts[system]:
            del files[system]
    dataset.add_systems(files, replace=replace)
    return dataset
