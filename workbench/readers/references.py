"""References: in a table's cells, in several languages, and in `reference0..N` files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.readers.files import as_paths, without_surplus_blanks
from workbench.readers.sources import read_table
from workbench.readers.values import as_list, as_text, brief

# A text and its language, which is None where the source does not say.
Reference = tuple[str, str | None]


def language_code(lang: str) -> str:
    return re.split("[-_]", lang.strip().lower())[0]


def labelled(text: str | None, lang: str | None) -> list[Reference]:
    # WebNLG marks English with an empty `lang`.
    code = None if lang is None else language_code(lang) or "en"
    return [(text.strip(), code)] if text and text.strip() else []


def parse_references(value: Any) -> list[Reference]:
    """A cell: one text, or a list of texts or of records with a text, as in DART."""
    value = as_list(value)
    if isinstance(value, Mapping) and isinstance(texts := value.get("text"), list):  # a record of lists
        languages = value["lang"] if isinstance(value.get("lang"), list) else []
        languages = [*languages, *[None] * len(texts)]
        value = [{"text": text, "lang": lang} for text, lang in zip(texts, languages, strict=False)]
    references = []
    for item in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(item, Mapping):
            references += labelled(as_text(item), None)
        elif "text" in item or "lex" in item:
            references += labelled(as_text(item.get("text", item.get("lex"))), as_text(item.get("lang")))
        else:
            raise WorkbenchError(f"the reference {brief(item)} has no `text`")
    return references


def choose_language(
    references: Sequence[Sequence[Reference]], lang: str, source: str
) -> tuple[list[tuple[str, ...]], str]:
    """Each input's references in one language, and that language."""
    found = {code for group in references for _, code in group}
    # Beside labelled references, those with no label are the English originals.
    unlabelled = "en" if found - {None} else language_code(lang)
    languages = {code or unlabelled for code in found}
    if languages and language_code(lang) not in languages:
        # "en" is the default, so it gives way where a file has just one language.
        if lang != "en" or len(languages) > 1:
            raise WorkbenchError(
                f"{source} has no references in {lang!r}, only in {', '.join(sorted(languages))}. Choose one "
                "of those with `lang`, give reference files, or take none (references=[], or --no-references)."
            )
        [lang] = languages
    wanted = language_code(lang)
    return [
        tuple(text for text, code in group if (code or unlabelled) == wanted) for group in references
    ], lang


def reference_files(folder: Path) -> list[Path]:
    numbered = [
        (int(match[1]), file)
        for file in folder.iterdir()
        if (match := re.fullmatch(r"ref(?:erence)?s?[-_.]?(\d+)(\.\w+)?", file.name, re.I))
    ]
    return [file for _, file in sorted(numbered)]


def read_references(source: Any, count: int | None) -> list[list[Reference]]:
    """Each input's references, from files or a folder of them, or from a list for each input."""
    if isinstance(source, list | tuple) and not source:
        return [[] for _ in range(count or 0)]
    if not (paths := as_paths(source)):
        streams = [_read_stream(source, count, further=False)]
    else:
        streams = []
        for path in paths:
            files = reference_files(path) if path.is_dir() else [path]
            if not files:
                raise WorkbenchError(f"{path} holds no files called reference0, reference1 and so on.")
            for file in files:
                streams.append(_read_stream(file, count, further=bool(streams)))
                count = len(streams[0])
    return [[reference for stream in streams for reference in stream[row]] for row in range(count or 0)]


def _read_stream(source: Any, count: int | None, *, further: bool) -> list[list[Reference]]:
    table = read_table(source)
    column = table.find("references") or table.find("text")
    if not column or table.find("id"):
        raise WorkbenchError(
            f"{table.source} is not a list of references in the inputs' order. Give one reference a line."
        )
    if table.bare and table.from_text:
        groups = table.read(column, lambda line: labelled(as_text(line), None))
    else:
        groups = table.read(column, parse_references)
    if count is None:
        while groups and not groups[-1]:
            groups.pop()
        return groups
    groups = without_surplus_blanks(groups, count)
    if further and len(groups) == count - 1:  # its last line is blank and has no line end
        groups.append([])
    if len(groups) != count:
        raise WorkbenchError(
            f"{table.source} has references on {len(groups)} {table.unit}s, but there are {count} inputs. "
            "Leave a blank line for an input that has none."
        )
    return groups
