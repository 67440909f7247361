"""Writes a small store of the current format, and what it must show, to tests/store/formats/.

Run it once for each new format, and never again for a released one. Its texts and judgements are made up.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

from workbench import Workbench
from workbench.store.schema import current_format

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))
from store_contents import contents  # noqa: E402

TOWNS = [f"Town {number}" for number in range(12)]


def fill(store: Workbench) -> None:
    inputs = [
        {
            "id": str(number),
            "triples": [[town, "country", "Norway"], [town, "rank", str(number)]][: 1 + number % 2],
            "references": [f"{town} is in Norway.", f"{town}, in Norway, has the rank {number}."],
            "category": "AB"[number % 2],
        }
        for number, town in enumerate(TOWNS)
    ]
    dataset = store.add_dataset("towns", inputs)
    dataset.add_system("plain", [f"{town} lies in Norway." for town in TOWNS])
    dataset.add_system("odd <b>", ["", *(f"🙂 {town} is a <unk> of Norway." for town in TOWNS[1:])])
    dataset.add_fields({str(number): number < 6 for number in range(12)}, "seen")
    dataset.add_scores([number / 10 for number in range(12)], "elsewhere", "plain")
    dataset.set_templates({"rank": "<s> ranks <o>."})
    dataset.scores()

    dataset.tag("plain", "1", "omission", fact=1, annotator="a", severity="major")
    dataset.edit_tag(dataset.tag("odd <b>", "2", "disfluency", span=(14, 19), annotator="b"), note="=edited")
    dataset.untag(dataset.tag("plain", "3", "repetition", annotator="a"))
    dataset.mark_reviewed("plain", "0", annotator="a")
    dataset.tag("plain", "11", "omission", fact=1, annotator="a")
    dataset.add_system(
        "plain", [*(f"{town} lies in Norway." for town in TOWNS[:-1]), "Town 11."], replace=True
    )
    dataset.rename_type("disfluency", "clumsy")
    dataset.add_ratings(
        [
            {"system": system, "input_id": str(number), "annotator": name, "quality": (number + step) % 5 + 1}
            for system in dataset.systems
            for number in range(4)
            for step, name in enumerate("ab")
        ]
    )
    dataset.create_campaign("pilot", dataset.sample(4), ["a", "b"], criteria="webnlg2023").links()
    dataset.snapshot(["bleu"], by="size", title="Frozen")


def main() -> None:
    target = TESTS / "store" / "formats" / f"{current_format()}.duckdb.gz"
    with tempfile.TemporaryDirectory() as scratch:
        fill(store := Workbench(Path(scratch, "store.duckdb")))
        shown = json.dumps(contents(store), ensure_ascii=False, indent=0)
        with target.open("xb") as file:
            file.write(gzip.compress(store.path.read_bytes()))
    target.with_name(f"{current_format()}.json").write_text(shown + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
