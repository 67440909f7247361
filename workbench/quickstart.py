"""From files to a dataset in one step, in a way that can be repeated."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from workbench import bundled
from workbench.api.dataset import Dataset
from workbench.api.workbench import Workbench
from workbench.errors import WorkbenchError
from workbench.intake import RDF_TO_TEXT, Intake
from workbench.store.keys import content_key

DEMO = bundled.ROOT / "data" / "demo"


def load_demo(store: Workbench) -> Dataset:
    """Adds the demo study to the store, unless it is there."""
    if "demo" in store and store["demo"].systems:
        return store["demo"]
    return load_files(store, DEMO / "inputs.jsonl", sorted((DEMO / "outputs").glob("*.txt")), name="demo")


def load_files(
    store: Workbench,
    dataset_file: Path,
    output_files: Sequence[Path] | Mapping[str, Path],
    *,
    name: str | None = None,
    lang: str = "en",
    references: Sequence[Path] = (),
    task: str = RDF_TO_TEXT,
    replace: bool = False,
) -> Dataset:
    """Imports what the store lacks. A file that differs from what is stored under its name is an error."""
    name = name or dataset_file.resolve().stem
    intake = Intake.of_dataset(dataset_file, references or None, lang, None, task)
    if name not in store:
        intake.add_all(output_files or {})
        return store._store_dataset(name, intake, replace=False)

    dataset = store[name]
    study = dataset._study()
    given, stored = ([(i.id, i.triples, i.references) for i in each.inputs] for each in (intake, study))
    if given != stored or (study.row.lang, study.row.task) != (intake.lang, task):
        raise WorkbenchError(
            f"{store.path} already has a dataset named '{name}' with other content or another language than "
            f"{dataset_file}. Give this one another --name or --store, or use `workbench add-dataset --replace`."
        )
    # A system is known by its file as it was read, so that a renaming or a repair stands.
    keys = {system.name: system.source_key for system in study.row.systems}
    held = [(system, list(new.texts)) for system, new in intake.systems.items()]
    found = [*held, *intake.read(output_files or {})]
    renamed = {keys[system] for system in keys.keys() - dict(found).keys()}
    changed = dataset._intake(study)
    for system, texts in found:
        key = content_key(texts)
        if not (keys[system] == key if system in keys else key in renamed):
            changed.add(system, texts)
    if changed.systems:
        dataset._store_systems(study, changed, replace)
    return dataset
