"""How well the alignment check and the repair work on the public data.

    python benchmarks/import_alignment.py

Faults are planted at seeded random places. Figures are for the systems that no threshold was chosen on.
"""

import random
import time
from collections import Counter
from dataclasses import replace

from metrics_data import DATA
from sacrebleu import corpus_bleu

from workbench.alignment import InputIndex, check_alignment, match_to_facts, reorder
from workbench.readers import read_dataset, read_id_list, read_outputs

SETS = {
    "WebNLG English": ("webnlg2020/en/test.xml", None, ["webnlg2020/en/outputs"]),
    "Russian": ("webnlg2020/ru/test.xml", None, ["webnlg2020/ru/outputs", "webnlg2023/ru/outputs"]),
    "Irish": ("webnlg2020/en/test.xml", "webnlg2023/ga", ["webnlg2023/ga/outputs"]),
    "Breton": ("webnlg2020/en/test.xml", "webnlg2023/br", ["webnlg2023/br/outputs"]),
    "E2E": ("e2e/testset_w_refs.csv", None, ["e2e/outputs"]),
    "Rel2Text": ("rel2text/test.json", None, ["rel2text/outputs"]),
}
# The thresholds were chosen on these places in each set's sorted list of systems.
TUNED_ON = (0, 3, 6, 9)
NEAR = 10


def faults(texts, generator):
    """Each fault's name, the faulty outputs, and the first line that is wrong."""
    yield "shuffle", generator.sample(texts, len(texts)), 0
    for _ in range(2):
        a = generator.randrange(len(texts) - 120)
        b = generator.randrange(a + 60, len(texts) - 50)
        yield "slip", [*texts[:a], *texts[a + 1 :], ""], a
        yield "slip", [*texts[:a], "", *texts[a:-1]], a
        yield "moved block", texts[:a] + texts[a + 50 : b + 50] + texts[a : a + 50] + texts[b + 50 :], a


def measure_set(name, source, references, folders):
    inputs = read_dataset(DATA / source, references=references and DATA / references).inputs
    files = [file for folder in folders for file in sorted((DATA / folder).iterdir())]
    generator = random.Random(name)
    counts, slowest, agreement = Counter(), 0.0, []
    for items in (inputs, [replace(item, references=()) for item in inputs]):
        index = InputIndex(items)
        windows = [(at, at + size) for size in (5, 80) for at in generator.sample(range(len(items) - 80), 5)]
        small = {window: InputIndex(items[slice(*window)]) for window in windows}
        for place, file in enumerate(files):
            texts = read_outputs(file, inputs)
            started = time.process_time()
            if check_alignment(index, texts):
                print(f"  False alarm: {file.name}")
            slowest = max(slowest, time.process_time() - started)
            if place in TUNED_ON:
                continue
            counts["clean"] += 1
            for window, part in small.items():
                counts["small"] += 1
                counts["small alarms"] += bool(check_alignment(part, texts[slice(*window)]))
            for fault, faulty, start in faults(texts, generator):
                misfits = check_alignment(index, faulty)
                counts[fault] += 1
                counts[fault, "found"] += bool(misfits)
                counts[fault, "near"] += bool(misfits) and abs(misfits[0].start - start) <= NEAR
            if items is inputs:
                shuffled = generator.sample(texts, len(texts))
                repaired = reorder(shuffled, match_to_facts(inputs, shuffled), len(inputs))
                agreement.append(sum(a == b for a, b in zip(repaired, texts, strict=True)) / len(texts))
    found = "; ".join(
        f"{fault} {counts[fault, 'found']}/{counts[fault]} ({counts[fault, 'near']} within {NEAR} lines)"
        for fault in ("shuffle", "slip", "moved block")
    )
    print(
        f"{name}: {len(files)} systems, {len(agreement)} held out; {found}; alarms on correct windows of 5 and "
        f"80: {counts['small alarms']}/{counts['small']}; slowest check {slowest:.2f} s; matching restores "
        f"{min(agreement):.0%}-{max(agreement):.0%} of a shuffled file"
    )


def measure_repair():
    inputs = read_dataset(DATA / "webnlg2017/test.xml").inputs
    most = max(len(item.references) for item in inputs)
    references = [[(*item.references, *[None] * most)[k] for item in inputs] for k in range(most)]
    published = read_id_list(DATA / "webnlg2017/pipeline/line-ids.txt", inputs)
    for file in sorted((DATA / "webnlg2017/pipeline").glob("*.out")):
        texts = read_outputs(file, inputs)
        matched = match_to_facts(inputs, texts)
        scores = [
            corpus_bleu(reorder(texts, order, len(inputs)), references, lowercase=True).score
            for order in (range(len(inputs)), matched, published)
        ]
        agreeing = sum(a == b for a, b in zip(matched, published, strict=True))
        print(
            "{}: lower-cased BLEU {:.2f} in file order, {:.2f} matched, {:.2f} by ids;".format(
                file.name, *scores
            ),
            f"{agreeing} of {len(texts)} lines agree with line-ids.txt",
        )


if __name__ == "__main__":
    for name, description in SETS.items():
        measure_set(name, *description)
    measure_repair()
