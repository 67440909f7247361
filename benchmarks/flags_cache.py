"""Judgements kept on disk by method key and content, since the published method takes seconds a text."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from flags_data import Example, digest
from tqdm import tqdm

from workbench.faithfulness import Judgement, Method
from workbench.records import Case, Input

CACHE = Path(os.environ.get("WORKBENCH_BENCHMARK_CACHE", Path(tempfile.gettempdir()) / "workbench-flags"))


def judged(method: Method, examples: Sequence[Example]) -> list[Judgement]:
    path = CACHE / f"{digest(method.key).hex()[:16]}.tsv"
    CACHE.mkdir(parents=True, exist_ok=True)
    path.touch()
    known = dict(line.split("\t", 1) for line in path.read_text(encoding="utf-8").split("\n")[:-1])
    cases = [Case(Input("", example.triples), [example.text]) for example in examples]
    keys = [digest([method.context(case.input), case.texts]).hex() for case in cases]
    missing = list({key: case for key, case in zip(keys, cases, strict=True) if key not in known}.items())
    for start in tqdm(range(0, len(missing), method.batch_size), desc=method.key[:24], disable=None):
        batch = dict(missing[start : start + method.batch_size])
        results = dict(zip(batch, map(Judgement.to_json, method.judge(list(batch.values()))), strict=True))
        with path.open("a", encoding="utf-8") as file:
            file.writelines(f"{key}\t{result}\n" for key, result in results.items())
        known.update(results)
    return [Judgement.from_json(known[key]) for key in keys]
