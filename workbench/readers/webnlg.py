"""WebNLG XML: the 2017, 2020 and 2023 releases, and enriched WebNLG."""

import re
from pathlib import Path
from typing import Any

from lxml import etree

from workbench.errors import WorkbenchError
from workbench.readers.entries import Entry
from workbench.readers.files import decode, read_bytes
from workbench.readers.references import labelled
from workbench.readers.triples import parse_facts, parse_triple
from workbench.readers.values import as_label, as_text

_NOT_FIELDS = {"eid", "size", "shape", "shape_type"}
_LEGACY_ENCODING = re.compile(rb"""<\?xml[^>]*encoding=["']((?:iso|windows|cp|latin|koi|mac)[\w-]*)""", re.I)
_BARE_AMPERSAND = re.compile(
    r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.S
)


def parse_xml(path: Path) -> Any:
    """The root element. Entities are refused, and a bare `&`, as scripts write it, is text."""
    data = read_bytes(path)
    declared = _LEGACY_ENCODING.match(data)
    text = decode(data, path, declared[1].decode() if declared else None).lstrip()
    if not text:
        raise WorkbenchError(f"{path} is empty.")
    if "<!ENTITY" in text:
        raise WorkbenchError(f"{path} declares XML entities, which are not expanded. Write their text out.")
    text = _BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text)
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.encode(errors="surrogatepass"), parser)
    except etree.XMLSyntaxError as error:
        raise WorkbenchError(f"{path} is not well-formed XML: {error.msg}.") from None


def read_webnlg(path: Path) -> list[Entry]:
    entries = []
    for number, element in enumerate(parse_xml(path).iter("{*}entry"), 1):
        try:
            entries.append(_entry(element))
        except WorkbenchError as error:
            place = f"line {element.sourceline}, entry {element.get('eid', number)}"
            raise WorkbenchError(f"{path}, {place}: {error}.") from None
    if not entries:
        raise WorkbenchError(f"{path} has no <entry> elements, so it is not a WebNLG dataset.")
    return entries


def _entry(element: Any) -> Entry:
    triples = parse_facts([parse_triple(_text(triple)) for triple in element.iter("{*}mtriple")])
    entry = Entry(as_label(element.get("eid")), triples)
    for lex in element.iterfind("{*}lex"):
        enriched = lex.find("{*}text")
        entry.references += labelled(as_text(_text(lex if enriched is None else enriched)), lex.get("lang"))
    for name, value in element.attrib.items():
        if name not in _NOT_FIELDS and value.strip():
            entry.fields[name] = as_label(value)
    return entry


def _text(element: Any) -> str:
    return "".join(element.itertext())
