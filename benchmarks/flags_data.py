"""The labelled public data as flat examples, split by input into a `fit` half and a `test` half."""

import csv
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from metrics_data import DATA

from workbench.readers import read_dataset
from workbench.readers.files import read_lines
from workbench.records import Input, Triple


@dataclass(frozen=True)
class Example:
    triples: tuple[Triple, ...]
    text: str
    labels: dict[str, Any] = field(default_factory=dict)

    @property
    def half(self) -> str:
        return "fit" if digest(sorted(self.triples))[0] % 2 else "test"


def digest(value: object) -> bytes:
    return hashlib.sha256(json.dumps(value).encode()).digest()


def half(examples: Iterable[Example], name: str) -> list[Example]:
    """One half in a fixed random order, so that any prefix is a sample."""
    chosen = [example for example in examples if example.half == name]
    return sorted(chosen, key=lambda example: digest([example.triples, example.text, example.labels]))


def webnlg_2020(lang: str) -> tuple[list[Input], dict[str, list[str]]]:
    folder = DATA / "webnlg2020" / lang
    inputs = list(read_dataset(folder / "test.xml", lang=lang).inputs)
    return inputs, {path.stem: read_lines(path) for path in sorted((folder / "outputs").glob("*.txt"))}


def ratings(lang: str) -> Iterator[Example]:
    """System outputs with their mean crowd ratings."""
    inputs, outputs = webnlg_2020(lang)
    lines = {item.id: line for line, item in enumerate(inputs)}
    table = pd.read_csv(DATA / "webnlg2020" / lang / "ratings.csv")
    means = table.groupby(["input_id", "system"])[["DataCoverage", "Relevance", "Correctness"]].mean()
    for (input_id, system), row in means.iterrows():
        if system in outputs:
            line = lines[input_id]
            yield Example(inputs[line].triples, outputs[system][line], {"system": system, **row.to_dict()})


def fact_labels() -> Iterator[Example]:
    for path in sorted((DATA / "fact-labels").glob("*.json")):
        for entry in json.loads(path.read_text(encoding="utf-8")):
            labels = {"facts": [fact[3] for fact in entry["rdf"]], "hal": entry["hal"]}
            triples = tuple((fact[0], fact[1], fact[2]) for fact in entry["rdf"])
            yield Example(triples, re.sub(r"(?i)</?b>", "", entry["sen"]), labels)


def llm_spans() -> Iterator[Example]:
    """Spans of type `other` mark style and repetition, not unsupported content, and are left out."""
    for line in read_lines(DATA / "llm-spans" / "wikidata.jsonl"):
        entry = json.loads(line)
        spans = [(span["start"], span["end"]) for span in entry["spans"] if span["type"] != "other"]
        yield Example(tuple(map(tuple, entry["triples"])), entry["output"], {"spans": spans})


def e2e_checks() -> Iterator[Example]:
    """Outputs checked at least three times, with the majority's verdicts."""
    table = pd.read_csv(DATA / "e2e" / "ratings.csv")
    for system, checks in table.groupby("system"):
        text = (DATA / "e2e" / "outputs" / f"{system}.tsv").read_text(encoding="utf-8")
        lines = [line for line in text.split("\n") if line][1:]
        rows = list(csv.reader(lines, delimiter="\t", quotechar="'" if lines[0][0] == "'" else '"'))
        for row, verdicts in checks.groupby("input_row")["check"]:
            if len(verdicts) >= 3:
                slots = dict(re.findall(r"(\w[\w ]*)\[([^]]*)]", rows[row - 1][0]))
                name = slots.pop("name")
                labels = {
                    kind: bool(verdicts.str.contains(kind).mean() > 0.5) for kind in ("missing", "added")
                }
                triples = tuple((name, slot, value) for slot, value in slots.items())
                yield Example(triples, rows[row - 1][1], {"system": system, **labels})
