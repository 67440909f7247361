"""WebNLG 2020 grown to any size. Each copy spells its names and numbers differently, so no text repeats."""

import json
import re
from pathlib import Path

from metrics_data import rows, webnlg

_NAME_OR_NUMBER = re.compile(r"(?<![^\W_])(?:[A-Z][a-z]{3,}|\d+)")


def write_study(folder: Path, copies: int) -> tuple[Path, list[Path]]:
    """A dataset file, and the 16 systems' output files."""
    inputs, systems = webnlg()

    def varied(text: str, copy: int) -> str:
        letters = "aeiou"[copy % 5] + "bcdfgklmnprstvz"[copy // 5 % 15]
        return _NAME_OR_NUMBER.sub(lambda word: word[0] + (str(copy) if word[0].isdigit() else letters), text)

    with (folder / "inputs.jsonl").open("w", encoding="utf-8") as file:
        for copy in range(copies):
            for item, row in zip(inputs, rows(inputs), strict=True):
                row["id"] = f"{item.id}-{copy}"
                row["triples"] = [[varied(s, copy), p, varied(o, copy)] for s, p, o in item.triples]
                row["references"] = [varied(text, copy) for text in item.references]
                file.write(json.dumps({**row, "category": item.fields["category"]}) + "\n")
    for name, texts in systems.items():
        lines = (varied(text, copy) + "\n" for copy in range(copies) for text in texts)
        (folder / f"{name}.txt").write_text("".join(lines), encoding="utf-8")
    return folder / "inputs.jsonl", sorted(folder.glob("*.txt"))
