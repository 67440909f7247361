import csv
import io
import json
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from workbench.errors import WorkbenchError
from workbench.readers import files, read_dataset
from workbench.readers.triples import parse_facts
from workbench.records import Input

RECORDS = [
    {
        "id": "a",
        "triples": [["Tromsø", "country", "Norway"]],
        "references": ["Tromsø; it's in Norway."],
        "year": 1,
    },
    {
        "id": "b",
        "triples": [["AT&T", "motto", "Fast | cheap"], ["AT&T", "city", "Dallas, Texas"]],
        "references": ['AT&T says "fast".', "NA"],
        "year": 2,
    },
]
INPUTS = [
    Input(r["id"], tuple(map(tuple, r["triples"])), tuple(r["references"]), {"year": r["year"]})
    for r in RECORDS
]
FRAME = pd.DataFrame(RECORDS)
CSV = FRAME.to_csv(index=False, lineterminator="\n")
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def xml(body, head=""):
    return f'{head}<benchmark><entries>\n<entry eid="Id7">{body}</entry></entries></benchmark>'


def mtriple(text):
    return f"<modifiedtripleset><mtriple>{text}</mtriple></modifiedtripleset>"


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("d.jsonl", LINES, "utf-8"),
        ("d.JSONL", LINES.replace("\n", "\r\n\r\n"), "utf-8-sig"),
        ("d.json", LINES, "utf-16"),
        ("d.txt", json.dumps({"data": RECORDS}, indent=1), "utf-8"),
        ("d.json", FRAME.to_json(), "utf-8"),
        ("d.json", FRAME.to_json(orient="split"), "utf-8"),
        ("d.json", FRAME.set_index("id").to_json(orient="index"), "utf-8"),
        ("d.csv", CSV, "utf-8-sig"),
        ("d.csv", FRAME.to_csv(), "utf-8"),
        ("d.csv", FRAME.to_csv(sep=";", index=False), "utf-8"),
        ("d.csv", CSV.replace("\n", "\r"), "utf-8"),
        ("d.csv", "My test set,,,\n\n" + CSV.replace("\n", "\n,,,\n"), "utf-8"),
        ("d.csv", CSV.replace("id,triples,references", "ID, Triples ,REFERENCES"), "utf-8"),
        ("d.txt", FRAME.to_csv(sep="\t", index=False, lineterminator="\r\n"), "utf-16"),
        ("d.csv", FRAME.assign(references=FRAME.references.map(np.array)).to_csv(index=False), "utf-8"),
    ],
)
def test_files_as_people_save_them(write, name, content, encoding):
    assert read_dataset(write(name, content, encoding)).inputs == INPUTS


def test_binary_files_and_tables_in_memory(tmp_path):
    FRAME.to_parquet(tmp_path / "d.parquet")
    with pd.ExcelWriter(tmp_path / "d.xlsx") as book:
        pd.DataFrame({"About this file": ["Exported"]}).to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="Data", startrow=3, index=False)
    sources = [tmp_path / "d.parquet", tmp_path / "d.xlsx", FRAME, FRAME.set_index("id"), RECORDS]
    for source in [*sources, FRAME.to_dict("list"), pa.Table.from_pylist(RECORDS)]:
        assert read_dataset(source).inputs == INPUTS


def test_hugging_face_dataset():
    import datasets

    table = datasets.Dataset.from_list(RECORDS)
    assert read_dataset(table).inputs == INPUTS
    assert read_dataset(table.select([1, 0])).inputs == INPUTS[::-1]
    with pytest.raises(WorkbenchError, match="one split"):
        read_dataset(datasets.DatasetDict(test=table))


@pytest.mark.parametrize(
    ("written", "triples"),
    [
        ("a | b | c", ["a b c"]),
        ("a|b|c && d|e|f", ["a b c", "d e f"]),
        ("a | b | c; d | e | f", ["a b c", "d e f"]),
        ("a | b | c;d", ["a b c;d"]),
        ("a | b | c|d\nd | e | f", ["a b c|d", "d e f"]),
        (["a | b | c", {"subject": "d", "property": "e", "object": 7}], ["a b c", "d e 7"]),
        ("translate: <H> a <R> b <T> c <H> d <R> e <T> f", ["a b c", "d e f"]),
        ("name[X], area[a,b], near[Y]", ["X area a,b", "X near Y"]),
        ("name[X]", ["X name X"]),
        ("inform(name=X,area=centre)", ["X area centre"]),
        ("?inform(name='Al's,Bar';food='a,b')", ["Al's,Bar food a,b"]),
        ("inform(name=X)&inform(food=Thai)", ["X food Thai"]),
        ("recommend(name[X], genres[a,b])", ["X genres a,b"]),
        ("request(area)", ["it request area"]),
        ("goodbye()", ["it act goodbye"]),
    ],
)
def test_notations(written, triples):
    assert parse_facts(written) == tuple(tuple(triple.split()) for triple in triples)


@pytest.mark.parametrize(
    "written",
    [
        "a | b",
        "a | b | ",
        "a | b | c && d | e",
        "a | b | c, d | e | f",
        [],
        "",
        [["a", "b"]],
        "name[X], junk",
        "<S> a <P> b",
    ],
)
def test_faulty_facts_are_never_loaded(written):
    with pytest.raises(WorkbenchError, match="item 2"):
        read_dataset([RECORDS[0], {"id": "x", "triples": written}])


def test_gem_records():
    record = {
        "gem_id": "g1",
        "input": ["a | b | c"],
        "target": "T",
        "references": ["T", "U"],
        "category": "C",
    }
    first, second = read_dataset([record, {**record, "gem_id": "g2", "references": []}]).inputs
    assert first == Input("g1", (("a", "b", "c"),), ("T", "U"), {"category": "C"})
    assert second.references == ("T",)


def test_long_table():
    rows = [
        ("1", "a | b | c", "R1", "City", "T5_base", "x", 0.1),
        ("2", "d | e | f", "R2", "Food", "t5-base", "", 0.2),
        ("1", "a | b | c", "R1", "City", "t5-base", "y", 0.3),
    ]
    table = pd.DataFrame(rows, columns=["id", "facts", "ref", "category", "model", "prediction", "bleurt"])
    for source in (table, table.drop(columns="id")):
        found = read_dataset(source)
        assert found.systems == {"T5_base": ["x", None], "t5-base": ["y", ""]}
        assert found.inputs[0] == Input("1", (("a", "b", "c"),), ("R1",), {"category": "City"})


def test_columns_named_by_hand(write):
    path = write("d.csv", "Key,Graph,Gold A,Gold B,bt5,TGen\nk,a | b | c,R,,x,y\n")
    columns = {"id": "key", "triples": "Graph", "references": ["Gold A", "Gold B"], "output": ["bt5", "TGen"]}
    found = read_dataset(path, columns=columns)
    assert found.inputs == [Input("k", (("a", "b", "c"),), ("R",))]
    assert found.systems == {"bt5": ["x"], "TGen": ["y"]}
    with pytest.raises(WorkbenchError, match=r"no column 'Nope'.*'Graph'"):
        read_dataset(path, columns={"triples": "Nope"})


def test_one_triple_a_row(write):
    path = write("d.csv", "id,subject,predicate,object,text\n1,a,b,c,R\n1,a,d,e,R\n")
    assert read_dataset(path).inputs == [Input("1", (("a", "b", "c"), ("a", "d", "e")), ("R",))]


def test_line_files(write):
    first, second = write("reference0", "A\nB\nC\n"), write("reference1", "\nb\n")
    expected = [("A",), ("B", "b"), ("C",)]
    for found in (
        read_dataset([first, second]),
        read_dataset(first.parent),
        read_dataset(None, references=[first, second]),
    ):
        assert [(item.triples, item.references) for item in found.inputs] == [((), refs) for refs in expected]
    facts = write("test.source", "a | b | c\nd | e | f\nname[X], area[Y]\n")
    assert read_dataset(facts, references=[first, second]).inputs[1] == Input(
        "2", (("d", "e", "f"),), ("B", "b")
    )
    assert [item.references for item in read_dataset(facts, references=[["A", "a"], [], ["C"]]).inputs] == [
        ("A", "a"),
        (),
        ("C",),
    ]
    assert not any(item.references for item in read_dataset(RECORDS, references=[]).inputs)
    with pytest.raises(WorkbenchError, match="reference1 has references on 2 lines, but there are 3"):
        read_dataset(facts, references=second)


def test_xml_values_survive(write):
    body = mtriple("AT&T | motto | A &amp; B | C") + "<lex>R&D <!-- x -->at <![CDATA[A&B]]> é</lex>"
    expected = [Input("Id7", (("AT&T", "motto", "A & B | C"),), ("R&D at A&B é",))]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "windows-1252"):
        head = f'<?xml version="1.0" encoding="{encoding if "1252" in encoding else "utf-8"}"?>'
        assert read_dataset(write("d.xml", xml(body, head), encoding)).inputs == expected


def test_folder_ids_name_their_files(write):
    for name in ("set/2/b.xml", "set/1/a.xml", "set/.hidden/a.xml"):
        folder = write(name, xml(mtriple("a | b | c"))).parents[1]
    assert [item.id for item in read_dataset(folder).inputs] == ["1/a/Id7", "2/b/Id7"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.xml", xml(mtriple("a | b")), r"line 2, entry Id7: the triple 'a \| b'"),
        ("d.xml", xml("<lex>x</lex>"), "entry Id7: the entry has no triples"),
        ("d.xml", xml(mtriple("a | b | &e;"), '<!DOCTYPE b [<!ENTITY e "x">]>'), "entities"),
        ("d.xml", xml("<a>" * 1000 + "</a>" * 1000), "depth"),
        ("d.xml", xml("<lex>"), "line 2"),
        ("d.xml", "<html/>", "no <entry>"),
        ("d.jsonl", LINES + "{broken\n", "line 3: not valid JSON"),
        ("d.jsonl", LINES + LINES, "line 3: the id 'a' is already that of the input on line 1"),
        ("d.jsonl", LINES + '{"id": "c", "references": ["x"]}', "line 3: the entry has no triples"),
        ("d.jsonl", LINES.replace("NA", r"\ud83d"), "line 2: .*surrogate"),
        ("d.jsonl", LINES.replace("NA", "x" * 100_001), "line 2: .*limit"),
        ("d.json", "[" * 100_000, "nested"),
        ("d.json", json.dumps([{"triples": [["a", "b", "c"]] * 1001}]), "limit of 1,000 triples"),
        ("d.csv", CSV.encode("windows-1252"), "line 2: .*Windows"),
        ("d.csv", "mr,ref\nname[X],Hello, world\n", "line 2: the row has 3 cells"),
        ("d.csv", 'mr,ref\nname[X],"Hello\nname[Y],Bye\n', "line 2: a quotation mark"),
        ("d.csv", "mr,ref,ref\nname[X],a,b\n", "two columns"),
        ("d.csv", "foo,bar\n1,2\n", "no column of triples"),
        ("d.csv", "mr,ref\n", "no inputs"),
        ("d.csv", "", "empty"),
        ("d.xlsx", "text", "not a readable Excel"),
        ("d.parquet", "text", "not a readable Parquet"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_faults_name_the_file_and_the_place(write, name, content, message):
    with pytest.raises(WorkbenchError, match=message) as caught:
        read_dataset(write(name, content))
    assert name in str(caught.value)


def test_size_limit(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    with pytest.raises(WorkbenchError, match="limit"):
        read_dataset(write("d.jsonl", LINES))


@pytest.mark.parametrize("delimiter", ",;\t")
def test_any_text_survives_a_delimited_file(write, delimiter):
    generator = random.Random(delimiter)
    for _ in range(60):
        texts = ["x" + "".join(generator.choices("a ,;\t\n\"'|&é\u2028😀\\", k=8)) + "y" for _ in range(3)]
        buffer = io.StringIO()
        rows = [["id", "triples", "reference"], *([n, "a | b | c", text] for n, text in enumerate(texts))]
        csv.writer(buffer, delimiter=delimiter).writerows(rows)
        assert [
            item.references[0] for item in read_dataset(write("d.csv", buffer.getvalue())).inputs
        ] == texts


def test_a_list_of_sentences_is_not_a_list_of_files():
    texts = ["Oslo is in Norway.", "no full stop"]
    assert [item.references for item in read_dataset(RECORDS, references=texts).inputs] == [
        (t,) for t in texts
    ]
    with pytest.raises(WorkbenchError, match="Cannot read my reference0"):
        read_dataset(RECORDS, references=["my reference0", "my reference1"])


def test_columns_that_a_long_table_would_lose():
    rows = [
        {"id": n, "triples": "a | b | c", "system": system, "answer": system, "category": "City"}
        for n in range(4)
        for system in "AB"
    ]
    with pytest.raises(WorkbenchError, match=r"no column of outputs.*'answer'"):
        read_dataset(rows)
    rows[3]["category"] = "city"
    (note,) = read_dataset(rows, columns={"output": "answer"}).notes
    assert (
        "'category' is not a field to slice by, since the input on item 3 has both 'City' and 'city'" in note
    )
