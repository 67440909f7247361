"""Fit the two scores' weights to the ratings' `fit` half: `python scripts/flags/calibrate.py en|ru`."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import nnls

from workbench.faithfulness.default import WEIGHTS, Default
from workbench.faithfulness.scoring import HALLUCINATION_SIGNALS, OMISSION_SIGNALS, Calibration, signals
from workbench.records import Case, Input

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
import flags_data


def weights(rows: list[dict[str, float]], names: tuple[str, ...], marks: list[float]) -> dict[str, float]:
    """Least squares with no negative weight, so that more of a fault never lowers its score."""
    table, faults = np.array([[row[name] for name in names] for row in rows]), -np.array(marks)
    fitted, _ = nnls(table - table.mean(0), faults - faults.mean())
    # Rounded down, so that a score never passes 1.
    shares = np.floor(1000 * fitted / fitted.sum()) / 1000
    return {name: float(share) for name, share in zip(names, shares, strict=True) if share}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang", choices=["en", "ru"])
    lang = parser.parse_args().lang
    method = Default(lang)
    examples = [
        example for example in flags_data.half(flags_data.ratings(lang), "fit") if example.text.strip()
    ]
    cases = [Case(Input("", example.triples), [example.text]) for example in examples]
    rows = [signals(alignment, reading) for alignment, reading in method.read(cases)]
    calibration = Calibration(
        weights(rows, OMISSION_SIGNALS, [example.labels["DataCoverage"] for example in examples]),
        weights(rows, HALLUCINATION_SIGNALS, [example.labels["Relevance"] for example in examples]),
    )
    (WEIGHTS / f"{method.adapter}.json").write_text(json.dumps(asdict(calibration), indent=2) + "\n")
    print(calibration)


if __name__ == "__main__":
    main()
