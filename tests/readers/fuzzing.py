"""Every reader on damaged files of every format, under caps on time and memory.

python tests/readers/fuzzing.py ROUNDS SEED
"""

import io
import json
import random
import resource
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from itertools import chain
from pathlib import Path

import openpyxl
import pandas as pd

from workbench.errors import WorkbenchError
from workbench.faithfulness import check_template
from workbench.readers import read_dataset, read_fields, read_id_list, read_scores, read_systems, read_texts
from workbench.readers.ratings import read_ratings
from workbench.readers.templates import read_templates
from workbench.readers.triplesets import read_text_dataset, read_triplesets
from workbench.records import Input

INPUTS = [Input(f"Id{n}", ((name, "area", "centre"),), (f"{name} é.",)) for n, name in enumerate("XYZ", 1)]
READERS = {
    "dataset": lambda source: read_dataset(source).inputs,
    "references": lambda source: read_dataset(None, references=source).inputs,
    "text dataset": read_text_dataset,
    "systems": lambda source: read_systems(source, INPUTS),
    "texts": read_texts,
    "triple sets": lambda source: read_triplesets(source, INPUTS),
    "ids": lambda source: read_id_list(source, INPUTS),
    "fields": lambda source: read_fields(source, INPUTS),
    "scores": lambda source: read_scores(source, INPUTS),
    "ratings": lambda source: read_ratings(source, INPUTS, system="a"),
    "templates": lambda source: isinstance(source, Path) and read_templates(source, check_template),
}
RECORDS = [
    {"id": i.id, "triples": [list(i.triples[0])], "references": list(i.references), "system": "a"}
    | {"output": "It is.", "rater": "r", "fluency": 4.5}
    for i in INPUTS
]
DOCUMENTS = [
    RECORDS,
    pd.DataFrame(RECORDS).to_dict("list"),
    pd.DataFrame(RECORDS).to_dict("split"),
    json.loads(pd.DataFrame(RECORDS).to_json()),
    [{"tripleset": [{"s": "a", "p": "b", "o": "c"}], "annotations": [{"text": "T", "lang": "en"}]}],
    [{"modified_triple_sets": {"mtriple_set": [["a | b | c"]]}, "lex": {"text": ["T"], "lang": [""]}}],
    {"entries": [{"1": {"modifiedtripleset": ["a | b | c"], "lexicalisations": [{"lex": "T"}]}}]},
    {"data": [{"in": "<head> a <rel> b <tail> c", "out": "T"}]},
    {"tasks": {"t": {"keys": ["Id1"], "values": ["T"]}}},
    {"Id1": {"worker": {"Fluency": 90}}},
    {"Id1": "type1", "Id2": "type2"},
    [{"input_row": 1, "comparison": 1, "criterion": "q", "value": 3, "metric": "m", "score": 1}],
    [{"id": "Id1", "system_a": "a", "system_b": "b", "winner": "tie"}],
    [{"id": "1", "subject": "a", "predicate": "b", "object": "c", "text": "T"}],
    {"area": "<s> is in <o>."},
    ["Id1", "Id2", "Id3"],
]
TEXTS = {
    "f.csv": pd.DataFrame(RECORDS).to_csv(index=False),
    "e2e.tsv": "MR\toutput\n'name[X], area[centre]'\t'It''s.'\n'inform(name=Y,area=centre)'\t'No.'\n",
    "templates.csv": "predicate;template\narea;<s> is in <o>.\n",
    "templates.tsv": "area\t<s> is in <o>.\n",
    "f.jsonl": "".join(json.dumps(record) + "\n" for record in RECORDS),
    "lines.txt": "a | b | c && d | e | f\n<S> a <P> b <O> c\nname[X], area[Y]\n",
    "numbers.txt": "1\n2\n3\n",
    "f.xml": '<?xml version="1.0" encoding="iso-8859-1"?><benchmark><entry eid="Id1" category="C"><mtriple>a | b '
    '| c</mtriple><lex lang="en">T</lex><generatedtripleset><gtriple>a | b | c</gtriple></generatedtripleset>'
    "</entry></benchmark>",
}
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    10**400,
    1e308,
    float("nan"),
    "",
    " ",
    "\0",
    "\ud83d",
    "²",
    "9" * 5000,
    "[",
    "[]",
]
ODD_VALUES += [
    "['a', {1}]",
    "[b'a']",
    "[(), ...]",
    [],
    [[]],
    [None],
    {},
    {"a": {}},
    [{}],
    {"text": [1]},
    ["a", "b", "c"],
]
ODD_BYTES = [b"", *(bytes([byte]) for byte in b"\"'[]{}(),;\t\n\r|<>&=\\\0\xff0"), b"null", b"\xef\xbb\xbf"]


def damage_bytes(data, generator):
    for _ in range(generator.randint(1, 3)):
        at, other = generator.randrange(len(data) + 1), generator.randrange(len(data) + 1)
        piece = generator.choice([*ODD_BYTES, data[other : other + 12], generator.randbytes(1)])
        size = generator.choice([0, len(piece), len(piece), 8, 8, len(data)])
        data = data[:at] + piece + data[at + size :]
    return data


def damage_value(value, generator):
    """Swaps one part of a document for something of another type, or drops it."""
    if not value or not isinstance(value, list | dict) or generator.random() < 0.15:
        return generator.choice(ODD_VALUES)
    changed = value.copy()
    key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed[key] = damage_value(value[key], generator)
    if generator.random() < 0.1:
        del changed[key]
    return changed


def damage_workbook(data, generator):
    """Damages a part inside the archive, where its checksum would not give the damage away."""
    damaged = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(damaged, "w") as new:
        chosen = generator.choice(old.namelist())
        for name in old.namelist():
            new.writestr(name, damage_bytes(old.read(name), generator) if name == chosen else old.read(name))
    return damaged.getvalue()


def damaged_sources(folder, rounds, seed):
    generator, workbook = random.Random(seed), io.BytesIO()
    pd.DataFrame(RECORDS).to_excel(workbook, index=False, engine="openpyxl")
    files = {name: text.encode() for name, text in TEXTS.items()}
    files |= {"f.xlsx": workbook.getvalue(), "f.parquet": pd.DataFrame(RECORDS).to_parquet()}
    for _ in range(rounds):
        contents = [(name, damage_bytes(data, generator)) for name, data in files.items()]
        contents.append(("f.xlsx", damage_workbook(files["f.xlsx"], generator)))
        for document in DOCUMENTS:
            damaged = damage_value(document, generator)
            contents.append(("f.json", json.dumps(damaged).encode()))
            yield damaged
        for name, data in contents:
            (folder / name).write_bytes(data)
            yield folder / name


def extreme_sources(folder):
    """Small files that a careless reader takes minutes or gigabytes over."""
    many = range(20_000)
    texts = {
        "deep.json": '{"a":' * 100_000,
        "deep.csv": "triples\n" + "[" * 40_000 + "]" * 40_000,
        "deep.xml": "<a>" * 100_000,
        "sparse.json": json.dumps([dict.fromkeys(map(str, range(1000))), *[{}] * 200_000]),
        "diagonal.json": json.dumps({"id": {}, **{n: {n: 1} for n in many}}),
        "wide.csv": ",".join(map(str, many)) + "\n1",
        "quotes.json": json.dumps([{"triples": "[[" + '\\"' * 45_000 + "]"}]),
        "spaces.csv": "id,a,b\nId1,1,1" + " " * 90_000 + "x",
        "slots.txt": "inform(" + "a='b'c," * 12_000 + ")",
        "returns.txt": "\n" + "\r" * 200_000 + "x",
        "one-input.csv": "id,triples,ref,system,output\n" + "".join(f"1,a|b|c,{n},s,t\n" for n in many),
        "codec.xml": '<?xml version="1.0" encoding="undefined"?><a/>',
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
        yield folder / name
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1"], book.active["A100000"] = "id", "text", "Id1"
    book.save(folder / "corners.xlsx")
    yield folder / "corners.xlsx"


def outcomes(source):
    """Each reader's name with "read", "refused", or the traceback of any other ending."""
    for name, read in READERS.items():
        try:
            read(source)
            yield name, "read"
        except WorkbenchError:
            yield name, "refused"
        except Exception:
            yield name, traceback.format_exc(-2)


def fuzz(rounds, seed):
    """Prints one example of each kind of crash, and returns how often each outcome came."""
    counts = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for source in chain(damaged_sources(Path(scratch), rounds, seed), extreme_sources(Path(scratch))):
            for name, outcome in outcomes(source):
                kind = "".join(outcome.split("\n")[:4])
                counts[kind] += 1
                if kind != outcome and counts[kind] == 1:
                    content = source.read_bytes() if isinstance(source, Path) else source
                    print(name, ascii(content)[:200], outcome[:900])
    return counts


if __name__ == "__main__":
    rounds, seed = map(int, sys.argv[1:])
    resource.setrlimit(resource.RLIMIT_CPU, (60 + rounds,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (3 * 1024**3,) * 2)
    counts = fuzz(rounds, seed)
    print(f"{counts.pop('read')} read, {counts.pop('refused')} refused, {counts.total()} crashed")
