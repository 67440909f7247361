"""Importing a million outputs with the check for misalignment, from each form that they may come in.

    python benchmarks/import_scale.py [--copies 36] [--forms files csv jsonl parquet]

A long table repeats an input's facts and references for each of the 16 systems, so it is five times the size.
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from scale import MOST_GIGABYTES, TARGETS, command
from scale_data import write_study

FORMS = ("files", "csv", "jsonl", "parquet")


def write_long_table(inputs: Path, outputs: list[Path], form: str) -> Path:
    rows, path = pd.read_json(inputs, lines=True), inputs.with_name(f"long.{form}")
    if form == "csv":
        rows[["triples", "references"]] = rows[["triples", "references"]].map(json.dumps)
    table = pd.concat(
        rows.assign(system=file.stem, output=file.read_text(encoding="utf-8").split("\n")[:-1])
        for file in outputs
    )
    if form == "jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        (table.to_csv if form == "csv" else table.to_parquet)(path, index=False)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--copies", type=int, default=36)
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    arguments = parser.parse_args()
    missed = []
    # A child's peak memory starts from its parent's, so the files are written in another process.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as writer:
        inputs, outputs = writer.submit(write_study, Path(scratch), arguments.copies).result()
        for form in arguments.forms:
            if form == "files":
                steps = [("add-dataset", "webnlg", inputs), ("add-system", "webnlg", *outputs)]
            else:
                steps = [
                    ("add-dataset", "webnlg", writer.submit(write_long_table, inputs, outputs, form).result())
                ]
            seconds, gigabytes = zip(
                *(command(Path(scratch, f"{form}.duckdb"), *s) for s in steps), strict=True
            )
            print(f"{form}: {sum(seconds):.1f} s, {max(gigabytes):.1f} GB", flush=True)
            if sum(seconds) > TARGETS["import"] or max(gigabytes) > MOST_GIGABYTES:
                missed.append(form)
    sys.exit(f"Missed: {', '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
