"""WebNLG XML: the 2017, 2020 and 2023 releases, and enriched WebNLG."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from workbench.errors import WorkbenchError
from workbench.readers.files import read_bytes
from workbench.readers.triples import parse_triple
from workbench.records import Input

_NOT_FIELDS = {"eid", "size", "shape", "shape_type"}


def read_webnlg(path: Path, lang: str) -> list[Input]:
    try:
        root = ElementTree.fromstring(read_bytes(path))
    except ParseError as error:
        raise WorkbenchError(f"{path} is not well-formed XML: {error}.") from None
    except DefusedXmlException:
        raise WorkbenchError(f"{path} declares XML entities, which are not expanded.") from None
    inputs = []
    for number, entry in enumerate(root.iter("entry"), 1):
        try:
            inputs.append(_input(entry, lang))
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}, entry {entry.get('eid', number)}: {error}.") from None
    return inputs


def _input(entry: Element, lang: str) -> Input:
    triples = tuple(parse_triple(triple.text or "") for triple in entry.iter("mtriple"))
    if not triples:
        raise WorkbenchError("it has no triples")
    texts = [
        (lex.findtext("text") or lex.text or "").strip()
        for lex in entry.findall("lex")
        if (lex.get("lang") or "en") == lang
    ]
    fields = {name: value for name, value in entry.attrib.items() if name not in _NOT_FIELDS}
    return Input(entry.get("eid", ""), triples, tuple(filter(None, texts)), fields)
