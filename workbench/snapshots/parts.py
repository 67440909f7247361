"""The data behind a snapshot, as canonical JSON whose SHA-256 is its checksum."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np

from workbench.records import Input
from workbench.scorer import Floats
from workbench.study import Study


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def of_inputs(study: Study) -> bytes:
    return canonical([[item.id, item.triples, item.references, dict(item.fields)] for item in study.inputs])


def as_inputs(part: bytes) -> list[Input]:
    return [
        Input(identifier, tuple(map(tuple, triples)), tuple(references), fields)
        for identifier, triples, references, fields in json.loads(part)
    ]


def of_outputs(study: Study, system: str) -> bytes:
    return canonical(study.texts([system], np.arange(len(study.inputs)))[0].tolist())


def of_statistics(statistics: Sequence[Floats]) -> bytes:
    """Shape (systems, inputs, width), with null where nothing is recorded."""
    values = np.array(statistics)
    return canonical(np.where(np.isnan(values), np.array(None), values).tolist())


def as_statistics(part: bytes) -> Floats:
    return np.array(json.loads(part), dtype=np.float64)


def current_checksums(study: Study, systems: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Of the inputs, and of those of the systems that the dataset still has."""
    known = [name for name in systems if name in study.systems or name in study.built_in_systems]
    return study.remember("inputs checksum", lambda: checksum(of_inputs(study))), {
        name: study.remember(("checksum", name), lambda name=name: checksum(of_outputs(study, name)))  # type: ignore[misc]
        for name in known
    }
