import pytest

from workbench import WorkbenchError
from workbench.faithfulness import check_template
from workbench.readers.templates import read_templates


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("t.json", '{"genre": "<s> plays <o>, mostly."}', "utf-8-sig"),
        ("t.tsv", "genre\t<s> plays <o>, mostly.\r\n\r\n", "utf-16"),
        ("t.csv", 'genre,"<s> plays <o>, mostly.",\n', "utf-8"),
        ("t.txt", "Predicate\tTemplate\ngenre\t<s> plays <o>, mostly.\n", "utf-8"),
        ("t.csv", "sep=;\nMy templates\nTEMPLATE;note;property\n<s> plays <o>, mostly.;ok;genre\n", "utf-8"),
    ],
)
def test_template_files(write, name, content, encoding):
    assert read_templates(write(name, content, encoding), check_template) == {
        "genre": "<s> plays <o>, mostly."
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.tsv", b"a\t<s> is <o>.\nb\t<s> is.\n", "line 2.*lacks <o>"),
        ("t.tsv", b"a\t<s> is <o>.\na\t<s> has <o>.\n", "line 2.*already has another"),
        ("t.json", b'{"a": "<s> is <o>.", "a": "<s> has <o>."}', "given twice"),
        ("t.json", b"[]", "one JSON object"),
        ("t.json", b"{", "not valid JSON"),
        ("t.csv", b"a,<s> is, or was, <o>.\n", "two columns"),
        ("t.csv", b"a,<s> caf\xe9 <o>", "Save it as UTF-8"),
        ("t.csv", b"name,template\na,<s> is <o>.\n", "no column 'predicate'"),
        ("t.csv", b"predicate,template\n", "no templates"),
    ],
)
def test_a_bad_template_file_names_its_fault(write, name, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read_templates(write(name, content), check_template)
