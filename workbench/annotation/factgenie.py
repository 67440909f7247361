"""Campaigns in the layout of factgenie 1.2."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from anyascii import anyascii

from workbench.annotation import taxonomies
from workbench.annotation.spans import Review
from workbench.annotation.taxonomies import ErrorType
from workbench.errors import WorkbenchError
from workbench.readers.files import decode, read_bytes, read_lines
from workbench.records import Input
from workbench.store.people import Row

SPLIT = "test"
_COLOURS = "#d6336c #e8590c #7048e8 #1c7ed6 #0ca678 #a07800 #ae3ec9 #5c940d #495057".split()
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError)


def slug(name: str) -> str:
    """factgenie knows everything by such a name."""
    return re.sub(r"[^a-z0-9]+", "-", anyascii(name).lower()).strip("-") or "unnamed"


def distinct_slugs(names: Iterable[str]) -> dict[str, str]:
    """Or `T5_base` and `t5-base` would be one system there."""
    slugs: dict[str, str] = {}
    for name in names:
        candidates = (
            slug(name) + (f"-{number}" if number > 1 else "") for number in range(1, len(slugs) + 2)
        )
        slugs[name] = next(each for each in candidates if each not in slugs.values())
    return slugs


def files(
    dataset: str,
    campaign: str,
    inputs: Sequence[Input],
    outputs: Mapping[str, Sequence[str | None]],
    types: Sequence[ErrorType],
    judgements: Iterable[tuple[Review, list[Row]]],
) -> dict[str, str]:
    """Each file's content, by its path in factgenie's folder. A judgement is a review and its author's ratings."""
    name, setups = slug(dataset), distinct_slugs(outputs)

    def example(system: str, position: int) -> Row:
        ours = {"system": system, "input_id": inputs[position].id}
        place = {"dataset": name, "split": SPLIT, "setup_id": setups[system], "example_idx": position}
        return {**place, "output": outputs[system][position], **ours}

    names = [each["type"] for each in types]
    turns: Counter[tuple[str, int]] = Counter()
    records = []
    for review, ratings in judgements:
        # factgenie expects each group to judge an output at most once.
        who = {"annotator_id": review.annotator, "annotator_group": turns[review.system, review.position]}
        turns[review.system, review.position] += 1
        records.append(
            example(review.system, review.position) | _judgement(review, ratings, names) | {"metadata": who}
        )
    categories = [
        {"name": each["type"], "color": _COLOURS[n % len(_COLOURS)], "description": each["description"]}
        | {"counts_as": each["counts_as"]}
        for n, each in enumerate(types)
    ]
    config = {"annotation_span_categories": categories, "annotation_overlap_allowed": True}
    metadata = {"id": slug(campaign), "mode": "external", "created": f"{datetime.now():%Y-%m-%d %H:%M:%S}"}
    registered = {"name": dataset, "class": "basic.JSONLDataset", "splits": [SPLIT], "enabled": True}
    return {
        # A line of YAML, which can be appended to an installation's own list.
        "data/datasets.yml": f"{json.dumps(name)}: {json.dumps(registered, ensure_ascii=False)}\n",
        f"data/inputs/{name}/{SPLIT}.jsonl": _lines(
            {**item.fields, "id": item.id, "triples": item.triples, "references": item.references}
            for item in inputs
        ),
        **{
            f"data/outputs/{name}/{SPLIT}-{setups[system]}.jsonl": _lines(
                example(system, position) for position, text in enumerate(texts) if text is not None
            )
            for system, texts in outputs.items()
        },
        f"campaigns/{slug(campaign)}/metadata.json": json.dumps(metadata | {"config": config}, indent=2),
        f"campaigns/{slug(campaign)}/files/annotations.jsonl": _lines(records),
    }


def _lines(records: Iterable[Row]) -> str:
    return "".join(f"{json.dumps(record)}\n" for record in records)


def _judgement(review: Review, ratings: list[Row], types: list[str]) -> Row:
    """factgenie drops empty spans, so tags with no words travel as flags, with their details beside them."""
    text, spans, wordless = review.text or "", [], []
    for tag in review.tags:
        details = {name: tag[name] for name in ("fact", "severity", "note") if tag[name] is not None}
        if tag["start"] is None:
            wordless.append((tag["type"], details))
        else:
            # Its pages count UTF-16 units.
            start = len(text[: tag["start"]].encode("utf-16-le")) // 2
            words = text[tag["start"] : tag["end"]]
            spans.append({"type": types.index(tag["type"]), "start": start, "text": words, **details})
    flags = [
        {"label": name, "value": bool(own), "tags": own}
        for name in types
        for own in [[details for kind, details in wordless if kind == name]]
    ]
    flags += [{"label": r["criterion"], "value": bool(r["value"])} for r in ratings if r["kind"] == "yes-no"]
    sliders = [{"label": r["criterion"], "value": r["value"]} for r in ratings if r["kind"] != "yes-no"]
    return {"annotations": spans, "flags": flags, "sliders": sliders}


@dataclass
class Found:
    name: str
    types: list[ErrorType]
    reviews: list[Review] = field(default_factory=list)
    # Tidy records, as `add_ratings` takes them.
    ratings: list[Row] = field(default_factory=list)


def read_campaign(folder: Path, inputs: Sequence[Input], split: str | None) -> Found:
    """`split` is `dataset/split`, for a campaign that covers several."""
    candidates = [*folder.glob("metadata.json")] or sorted(folder.glob("campaigns/*/metadata.json"))
    if len(candidates) != 1:
        raise WorkbenchError(
            f"Name the folder of one factgenie campaign, which holds a metadata.json. {folder} is not."
        )
    place = str(path := candidates[0])
    try:
        metadata = json.loads(decode(read_bytes(path), path))
        found = Found(
            metadata["id"], [_type(each) for each in metadata["config"]["annotation_span_categories"]]
        )
        names, splits = [each["type"] for each in found.types], set()
        for file in sorted(path.parent.glob("files/*.jsonl")):
            for number, line in enumerate(read_lines(file), 1):
                place = f"{file}, line {number}"
                if line.strip():
                    record = json.loads(line)
                    splits.add(own := f"{record['dataset']}/{record['split']}")
                    if own == split or (split is None and len(splits) == 1):
                        _read_record(found, names, record, inputs, place)
    except _MALFORMED:
        raise WorkbenchError(f"{place}: this is not in factgenie's format.") from None
    if not splits:
        raise WorkbenchError(f"{path.parent} holds no annotations.")
    if split not in splits and (split or len(splits) > 1):
        raise WorkbenchError(
            f"Choose this dataset's `split` from the campaign's: {', '.join(sorted(splits))}."
        )
    return found


def _type(category: Mapping[str, Any]) -> ErrorType:
    known = taxonomies.described(category["name"])
    given = {name: category.get(name) or known[name] for name in ("description", "counts_as")}
    return taxonomies.checked([{**known, **given}])[0]


def _read_record(found: Found, names: list[str], record: Row, inputs: Sequence[Input], place: str) -> None:
    position, who = int(record["example_idx"]), record.get("metadata", {})
    if not 0 <= position < len(inputs):
        raise WorkbenchError(
            f"{place}: the dataset has no example {position}; it has {len(inputs):,} inputs."
        )
    annotator = str(who.get("annotator_id") or f"group {who.get('annotator_group', 0)}")
    system, text = str(record.get("system") or record["setup_id"]), record.get("output")
    text = text if isinstance(text, str) else None
    tags = [_details(span) | _span(span, names) for span in record.get("annotations", []) if span["text"]]
    whose = {"system": system, "input_id": inputs[position].id, "annotator": annotator, "output": text}
    for label, value, details in _answers(record):
        if taxonomies.type_key(label) == "omission" and not taxonomies.find(found.types, label):
            found.types.append(taxonomies.described(label))
        if kind := taxonomies.find(found.types, label):
            tags += [_details(each) | {"type": kind["type"]} for each in details if value is True]
        else:
            found.ratings.append(whose | {"criterion": label, "value": value})
    found.reviews.append(Review(system, position, annotator, text, tags, place))


def _answers(record: Row) -> Iterator[tuple[str, Any, list[Row]]]:
    for part in ("flags", "sliders", "options"):
        for answer in record.get(part, []):
            yield answer["label"].strip(), answer["value"], answer.get("tags") or [{}]


def _details(given: Row) -> Row:
    note = given.get("note") or given.get("reason")
    place = dict.fromkeys(("start", "end", "quote"))
    return {"fact": given.get("fact"), "severity": given.get("severity"), "note": note, **place}


def _span(span: Row, names: list[str]) -> Row:
    if int(span["type"]) < 0:
        raise IndexError(span)
    start, words = int(span["start"]), span["text"]
    return {"type": names[int(span["type"])], "start": start, "end": start + len(words), "quote": words}
