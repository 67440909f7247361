import json

import numpy as np
import pandas as pd
import pytest

from workbench.errors import WorkbenchError
from workbench.readers import read_fields, read_id_list, read_outputs, read_scores, read_systems, system_names
from workbench.records import Input

INPUTS = [Input(f"Id{n}", ((name, "area", "centre"),)) for n, name in enumerate("XYZ", 1)]
TEXTS = ["a\u2028b\x85c\x0cd", "", '"Quoted" first']


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("final", [0, 1, 3])
def test_only_real_line_ends_split(write, end, final):
    assert read_outputs(write("o.txt", end.join(TEXTS) + end * final), INPUTS) == TEXTS


def test_an_empty_last_output(write):
    assert read_outputs(write("o.txt", "a\nb\n\n"), INPUTS) == ["a", "b", ""]
    assert read_outputs(write("o.txt", "\n\n\n"), INPUTS) == ["", "", ""]


def test_lines_that_resemble_other_formats(write):
    for texts in (['{"a": broken', "b", "c"], ["[1] a", "text", "id"], ["<unk> a", "b, c", "d\te"]):
        assert read_outputs(write("o.txt", "\n".join(texts)), INPUTS) == texts


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("o.csv", "id,output\nId3,c\nId1,\n", ["", None, "c"]),
        ("o.csv", "ID;Whatever\n3;None\n1;a\n", ["a", None, "None"]),
        ("o.csv", "output\na\n\nc\n", ["a", "", "c"]),
        ("o.csv", "output\na\n\nb\nc\n\n", ["a", "b", "c"]),
        ("o.tsv", 'id\ttext\nId1\t"Open\nId2\t12"\nId3\t"A" or "B"\n', ['"Open', '12"', '"A" or "B"']),
        ("o.tsv", "MR\toutput\narea[centre], name[Z]\tc\nname[X], area[centre]\ta\n", ["a", None, "c"]),
        ("o.tsv", "input\toutput\nSay X\ta\nSay Y\tb\nSay Z\tc\n", ["a", "b", "c"]),
        ("o.json", '{"Id2": "b", "Id3": null}', [None, "b", None]),
        ("o.json", '["a", "b", "c"]', ["a", "b", "c"]),
        ("o.json", '{"tasks": {"t": {"keys": ["Id2", "Id1"], "values": ["b", "a"]}}}', ["a", "b", None]),
        ("o.jsonl", '{"id": "Id2", "prediction": ["b"]}\n', [None, "b", None]),
    ],
)
def test_tables(write, name, content, expected):
    assert read_outputs(write(name, content), INPUTS) == expected


def test_in_memory():
    texts = ["a", "b", "c"]
    for source in (
        texts,
        iter(texts),
        np.array(texts),
        pd.Series(texts, index=[7, 5, 2]),
        pd.DataFrame({"x": texts}),
    ):
        assert read_outputs(source, INPUTS) == texts
    frame = pd.DataFrame({"input_id": ["Id3", "Id1"], "text": ["c", None]})
    for source in (frame, frame.set_index("input_id")["text"], pd.Series({"Id3": "c"}), {"Id3": "c"}):
        assert read_outputs(source, INPUTS) == [None, None, "c"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("o.txt", "a\nb\n", "2 lines, but the dataset has 3"),
        ("o.txt", "a\n\nb\nc\n", "4 lines"),
        ("o.csv", "id,output\nId1,a\nId9,b\n", "line 3: the dataset has no input with the id 'Id9'"),
        ("o.csv", "id,output\n0,a\n1,b\n2,c\n", "line 2: .*by their order"),
        ("o.csv", "id,output\nId1,a\nId1,b\n", "line 3: .*different output, on line 2"),
        ("o.csv", "id,output\n,a\n", "line 2: .*missing"),
        ("o.csv", "a\nb\nc\nd\n", "no column of outputs"),
        ("o.csv", "id,system,output\nId1,A,a\nId1,B,b\n", "several systems: A, B"),
        ("o.tsv", "MR\toutput\nname[Q], area[centre]\ta\n", "line 2: no input has the facts"),
        ("o.json", '{"Id1": "a", "Id1": "b"}', "given twice"),
        ("o.json", '{"tasks": {"t": {"values": []}, "u": {"values": []}}}', "tasks t, u"),
        ("o.json", '[["a", "b"], "b", "c"]', "item 1: expected a text"),
    ],
)
def test_faults(write, name, content, message):
    with pytest.raises(WorkbenchError, match=message):
        read_outputs(write(name, content), INPUTS)


def test_choosing_a_task_and_ignoring_ids(write):
    path = write(
        "o.json", json.dumps({"tasks": {"t": {}, "u": {"keys": list("pqr"), "values": list("abc")}}})
    )
    assert read_outputs(path, INPUTS, columns={"task": "u", "id": None}) == list("abc")


def test_several_systems(write):
    path = write("o.csv", "id,system,output\nId2,A,a\nId1,B,b\n")
    assert read_systems(path, INPUTS) == {"A": [None, "a", None], "B": ["b", None, None]}


def test_id_list(write):
    assert read_id_list(write("ids.txt", "Id3\nId1\n\n"), INPUTS) == [2, 0]
    with pytest.raises(WorkbenchError, match="item 3: the id 'Id1' is already on item 1"):
        read_id_list(["Id1", "Id2", "Id1"], INPUTS)


def test_fields(write):
    path = write("f.csv", "id,year,code,version\nId2,1999,007,1.1\nId1,2001,8,1.10\n")
    assert read_fields(path, INPUTS) == {
        "year": [2001, 1999, None],
        "code": ["8", "007", None],
        "version": ["1.10", "1.1", None],
    }
    assert read_fields(write("f.txt", "seen\n\nunseen\n"), INPUTS) == {"": ["seen", None, "unseen"]}


def test_scores(write):
    path = write("s.csv", "id;system;bleurt;remark\nId2;A;-0,25;fine\nId1;A;n/a;odd\nId1;B;1e-1;good\n")
    assert read_scores(path, INPUTS) == {"bleurt": {"A": [None, -0.25, None], "B": [0.1, None, None]}}
    assert read_scores(write("s.txt", "0\n1.5\n2\n"), INPUTS) == {"": {"": [0, 1.5, 2]}}
    for value, message in (("1,250", "decimals or thousands"), ("inf", "finite"), ("high", "finite")):
        with pytest.raises(WorkbenchError, match=f"line 2: .*{message}"):
            read_scores(write("s.txt", f"1\n{value}\n3\n"), INPUTS)


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["T5_base.txt", "t5-base.txt", "v1.2.txt"], ["T5_base", "t5-base", "v1.2"]),
        (["a/primary.en", "b/primary.en", "c/other.en"], ["a", "b", "other"]),
        (["a/out/hyp.txt", "b/out/hyp.txt"], ["a", "b"]),
        (["a/x.txt", "a/y.txt", "b/x.txt", "b/y.txt"], ["a/x", "a/y", "b/x", "b/y"]),
        (["hyp.1", "hyp.2"], ["hyp.1", "hyp.2"]),
    ],
)
def test_system_names(paths, names):
    assert system_names(paths) == names


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,5", "1,250", "NA"], [0.5, 1.25, None]),
        (["5E-01", "−2", "1.250"], [0.5, -2, 1.25]),
        (["TRUE", "false", "True"], [True, False, True]),
        (["1,500", "2", "3"], ["1,500", "2", "3"]),
        (["NA", "NO", "1"], ["NA", "NO", "1"]),
    ],
)
def test_numbers_in_fields(write, cells, values):
    assert read_fields(write("f.txt", "\n".join(cells)), INPUTS) == {"": values}


def test_a_point_among_decimal_commas_is_not_guessed_at(write):
    assert read_scores(write("s.txt", "0,5\n4,333\n2\n"), INPUTS) == {"": {"": [0.5, 4.333, 2]}}
    with pytest.raises(WorkbenchError, match=r"line 2: 2\.500 may have a mark of decimals or thousands"):
        read_scores(write("s.txt", "0,5\n2.500\n2\n"), INPUTS)


@pytest.mark.parametrize("ending", ["", ",", ";"])
def test_a_table_of_one_column(write, ending):
    lines = ["output", '"a, b; c"', '"d\ne"', "f" if ending else "f; g, h;"]
    path = write("o.csv", "".join(f"{line}{ending}\n" for line in lines))
    assert read_outputs(path, INPUTS) == ["a, b; c", "d\ne", lines[-1]]


def test_an_output_for_each_reference():
    inputs = [Input("1", INPUTS[0].triples, ("R", "S")), Input("2", INPUTS[1].triples, ("T", "U", "V"))]
    assert read_outputs(list("aabbb"), inputs) == ["a", "b"]
    with pytest.raises(WorkbenchError, match="one for each reference"):
        read_outputs(list("aabbc"), inputs)
