"""The workbench's scores beside those that the WebNLG 2020 and 2023 challenges published.

    python benchmarks/published_scores.py [--bertscore] [--store PATH]

BERTScore is computed for the first system of each dataset, and takes about half an hour on one core.
With --store, an interrupted run resumes.
"""

import argparse
import tempfile
from pathlib import Path

from metrics_data import DATA

from workbench import Dataset, Workbench

_2023_METRICS = ("bleu", "chrf++", "ter-webnlg", "bertscore-webnlg")


def _row_2023(figures: str) -> dict[str, str]:
    return dict(zip(_2023_METRICS, figures.split(), strict=True))


# Castro Ferreira et al. (2020) and Cripwell et al. (2023), under the name of our nearest metric.
PUBLISHED = {
    "webnlg2020/en": {
        "Amazon_AI_(Shanghai)": {
            "bleu": "53.98",
            "bleu-nltk": "0.535",
            "meteor-nltk": "0.417",
            "chrf++": "0.690",
            "ter-webnlg": "0.406",
            "ter": "0.406",
            "bertscore-webnlg-p": "0.960",
            "bertscore-webnlg-r": "0.957",
            "bertscore-webnlg": "0.958",
        }
    },
    "webnlg2023/ga": {
        "DCU-NLG-PBN": _row_2023("20.40 0.51 0.69 0.81"),
        "CUNI-Wue": _row_2023("15.87 0.43 0.78 0.77"),
        "Amazon+Zero": _row_2023("11.63 0.36 0.74 0.76"),
    },
    "webnlg2023/br": {
        "CUNI-Wue": _row_2023("10.09 0.33 0.80 0.74"),
        "Amazon+Zero": _row_2023("9.92 0.33 0.76 0.75"),
    },
    "webnlg2023/ru": {
        "Interno": _row_2023("54.68 0.69 0.37 0.92"),
        "CUNI-Wue": _row_2023("54.52 0.69 0.38 0.91"),
    },
}


def load(store: Workbench, folder: str) -> Dataset:
    name, lang = folder.replace("/", "-"), folder[-2:]
    if name not in store.datasets:
        inputs = DATA / "webnlg2020" / ("ru" if lang == "ru" else "en") / "test.xml"
        references = sorted((DATA / folder).glob("reference*")) or None
        dataset = store.add_dataset(name, inputs, references=references, lang=lang)
        dataset.add_systems(
            {system: DATA / folder / "outputs" / f"{system}.txt" for system in PUBLISHED[folder]}
        )
    return store[name]


def padded_ter(dataset: Dataset, system: str) -> float:
    """The challenge's script takes the blank line that stands for a missing reference as a rate of 1."""
    rates = dataset.output_scores(["ter-webnlg"], systems=[system]).set_index("input_id")["score"]
    counts = dataset.inputs().set_index("input_id")["n_references"]
    return rates.where(counts == counts.max(), rates.clip(upper=1)).mean()


def print_prefix_space_effect(dataset: Dataset) -> None:
    sample = {"input_id": dataset.inputs()["input_id"].tolist()[::10]}
    for row in dataset.scores(["bertscore-webnlg", "bertscore"], where=sample, resamples=0).itertuples():
        print(f"{'  on every tenth input':37}{row.metric:20}{row.n:6}{row.score:10.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bertscore", action="store_true")
    parser.add_argument("--store", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        store = Workbench(arguments.store or Path(scratch, "published.duckdb"))
        print(f"{'dataset':15}{'system':22}{'metric':20}{'n':>6}{'ours':>10}{'published':>11}")
        for folder, systems in PUBLISHED.items():
            dataset = load(store, folder)
            for position, (system, figures) in enumerate(systems.items()):
                with_bertscore = arguments.bertscore and position == 0
                metrics = [name for name in figures if with_bertscore or not name.startswith("bertscore")]
                for row in dataset.scores(metrics, systems=[system], resamples=0).itertuples():
                    line = f"{folder:15}{system:22}{row.metric:20}{row.n:6}{row.score:10.4f}"
                    print(f"{line}{figures[row.metric]:>11}", flush=True)
                if folder == "webnlg2023/br":
                    print(f"{'':37}{'  with blank padding':26}{padded_ter(dataset, system):10.4f}")
            if arguments.bertscore and folder == "webnlg2020/en":
                print_prefix_space_effect(dataset)


if __name__ == "__main__":
    main()
