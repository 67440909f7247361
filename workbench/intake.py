"""From sources to systems that are named, checked and ready to be stored."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from workbench.errors import WorkbenchError, unknown
from workbench.readers import Columns, DatasetFile, read_dataset, read_id_list, read_systems, read_texts
from workbench.readers.files import as_paths, visible_files, without_surplus_blanks
from workbench.readers.names import system_names
from workbench.readers.outputs import Texts
from workbench.readers.triplesets import read_text_dataset, read_triplesets
from workbench.records import Input
from workbench.store.catalog import NewSystem
from workbench.store.keys import content_key

RDF_TO_TEXT, TEXT_TO_RDF = TASKS = ("rdf-to-text", "text-to-rdf")
MATCHED = "reordered by matching to facts"


@dataclass
class Intake:
    """A dataset's inputs, and the systems that are on their way into it."""

    inputs: Sequence[Input]
    lang: str
    task: str
    systems: dict[str, NewSystem] = field(default_factory=dict)
    # Where each misaligned system is misaligned.
    doubts: dict[str, str] = field(default_factory=dict)
    # What else the user should know of the source.
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_dataset(
        cls, source: Any, references: Any, lang: str, columns: Columns | None, task: str
    ) -> "Intake":
        """With the systems that the source itself holds."""
        if task not in TASKS:
            raise unknown("task", task, TASKS)
        if not isinstance(lang, str) or not lang.strip():
            raise WorkbenchError(f"`lang` is a language code such as 'en', not {lang!r}.")
        if task == RDF_TO_TEXT:
            found = read_dataset(source, references=references, lang=lang.strip(), columns=columns)
        elif references is not None:
            raise WorkbenchError(
                "A text-to-RDF dataset takes no references: its file holds the gold triples."
            )
        else:
            found = DatasetFile(read_text_dataset(source, lang, columns=columns), lang=lang)
        intake = cls(found.inputs, found.lang, task, notes=found.notes)
        if references is not None:
            intake.notes += _doubts_of_references(found.inputs)
        for name, texts in found.systems.items():
            intake.add(name, texts)
        return intake

    def read(self, sources: Any, columns: Columns | None = None) -> Iterator[tuple[str, Texts]]:
        """`sources` maps names to sources, or is files, a folder, or one table that names its systems."""
        if isinstance(sources, Mapping):
            for name, source in _with_progress(list(sources.items())):
                yield name, _only(self._read_one(source, columns), name)
        elif not (files := [file for path in as_paths(sources) for file in visible_files(path)]):
            found = self._read_one(sources, columns)
            if "" in found:
                raise WorkbenchError("The table does not name its systems. Use `add_system(name, outputs)`.")
            yield from found.items()
        else:
            tables = [self._read_one(file, columns) for file in _with_progress(files)]
            claimed = Counter(name for table in tables for name in table)
            for label, table in zip(system_names(files), tables, strict=True):
                for name, texts in table.items():
                    # Checkpoints' files often all name the same model.
                    fallback = label if len(table) == 1 else f"{label}/{name}"
                    yield name if name and claimed[name] == 1 else fallback, texts

    def read_unordered(self, source: Any, columns: Columns | None) -> Texts:
        self.check_has_order()
        return without_surplus_blanks(read_texts(source, columns=columns), len(self.inputs))

    def positions_by_ids(self, texts: Texts, ids: Any) -> list[int | None]:
        """Each text's position among the inputs, by a list with one id a line."""
        positions = read_id_list(ids, self.inputs)
        if len(without_surplus_blanks(texts, len(positions))) != len(positions):
            raise WorkbenchError(
                f"There are {len(positions):,} ids for {len(texts):,} outputs. Give one id for each output."
            )
        return [*positions, *[None] * (len(texts) - len(positions))]

    def check_has_order(self) -> None:
        if self.task != RDF_TO_TEXT:
            raise WorkbenchError("Only generated texts can be reordered, not a text-to-RDF system's triples.")

    def add(self, name: str, texts: Texts, *, source_key: int | None = None, matched: bool = False) -> None:
        """Checks that the texts fit the inputs. `source_key` is that of the texts before a repair."""
        if name in self.systems:
            raise WorkbenchError(f"Two systems would be named '{name}'. Name them by hand.")
        if len(texts) > 1 and all("\t" in (text or "") for text in texts):
            starts = {str(text).partition("\t")[0] for text in texts}
            if starts == {item.id for item in self.inputs}:
                raise WorkbenchError(
                    f"Every output of '{name}' starts with an input's id and a tab. Put the header "
                    "id<TAB>output above them, in a .tsv file."
                )
        from workbench.alignment import check_alignment, describe_misfits, index_of, summarise_misfits

        notes = [MATCHED] if matched else []
        if misfits := check_alignment(index_of(self.inputs), texts):
            notes.append(summarise_misfits(misfits))
            self.doubts[name] = describe_misfits(misfits, self.inputs)
        key = content_key(texts) if source_key is None else source_key
        self.systems[name] = NewSystem(texts, "; ".join(notes) or None, key)

    def add_all(self, sources: Any, columns: Columns | None = None) -> None:
        for name, texts in _with_progress(list(self.read(sources, columns)), "Checking"):
            self.add(name, texts)

    def input_table(self) -> pd.DataFrame:
        """input_id, triples, references and the source's fields."""
        own = pd.DataFrame(
            [(item.id, item.triples, item.references) for item in self.inputs],
            columns=["input_id", "triples", "references"],
        )
        return own.join(pd.DataFrame([item.fields for item in self.inputs]), rsuffix="_source")

    def system_table(self) -> pd.DataFrame:
        """system, outputs, empty, problem, and the first output."""
        rows = []
        for name, system in self.systems.items():
            texts = [text for text in system.texts if text is not None]
            rows.append((name, len(texts), texts.count(""), self.doubts.get(name, ""), "".join(texts[:1])))
        return pd.DataFrame(rows, columns=["system", "outputs", "empty", "problem", "first_output"])

    def _read_one(self, source: Any, columns: Columns | None) -> dict[str, Texts]:
        if self.task == RDF_TO_TEXT:
            return read_systems(source, self.inputs, columns=columns)
        return {"": read_triplesets(source, self.inputs, columns=columns)}


def _doubts_of_references(inputs: Sequence[Input]) -> list[str]:
    """References from files of their own can be out of order too, and would make every system's score wrong."""
    from workbench.alignment import InputIndex, check_alignment, describe_misfits

    index = InputIndex(inputs, use_references=False)
    for number, texts in enumerate(zip_longest(*(item.references for item in inputs)), 1):
        if misfits := check_alignment(index, texts):
            return [
                f"Reference {number} does not seem to fit the facts: {describe_misfits(misfits, inputs)}. "
                "Check the order of the reference files."
            ]
    return []


def _only(found: dict[str, Texts], name: str) -> Texts:
    if len(found) > 1 and name not in found:
        raise WorkbenchError(
            f"The table given for '{name}' holds several systems: {', '.join(found)}. Choose one of those "
            "names, or import them all with `add_systems(table)` (in the shell, leave out --name)."
        )
    return found.get(name) or next(iter(found.values()))


def _with_progress(items: list[Any], doing: str = "Reading") -> tqdm:
    return tqdm(items, desc=doing, unit=" systems", leave=False, delay=3, disable=None)
