"""Train the flagger's adapter on corrupted references: `python scripts/flags/train.py english|multilingual`."""

import argparse
import json
import random
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from corruptions import Corrupter
from directions import Turner, active_and_passive
from pool import Pool
from safetensors.torch import save_file
from samples import INTRINSIC, SUPPORTED, UNKNOWN, Correct, Sample
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from workbench.faithfulness import verbalise
from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.default import BASE_MODELS, WEIGHTS
from workbench.faithfulness.encoding import Encoded, Encoder
from workbench.faithfulness.network import Network
from workbench.faithfulness.values import predicate_words, read_value
from workbench.readers import read_dataset
from workbench.records import Triple

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
import flags_data

# Each stage's steps, its learning rate, and the weight of the lessons on direction beside the sources' 100.
STAGES = {"english": [(1600, 2e-3, 0), (260, 7e-4, 45)], "multilingual": [(200, 2e-3, 0)]}
BATCH = 12
LONGEST = 230
Batch = list[tuple[Sample, Encoded]]


def sources(multilingual: bool) -> list[tuple[list[Correct], float]]:
    """Correct texts, and how often to draw from each source. No input that has labels is among them."""
    labelled = [*flags_data.fact_labels(), *flags_data.ratings("en"), *flags_data.ratings("ru")]
    # By subjects and objects, since WebNLG's releases name predicates differently.
    reserved = {_links(example.triples) for example in [*labelled, *flags_data.e2e_checks()]}

    def webnlg(path: str, lang: str) -> list[Correct]:
        inputs = read_dataset(flags_data.DATA / path, lang=lang).inputs
        kept = [item for item in inputs if _links(item.triples) not in reserved]
        return [Correct(item.triples, text, lang) for item in kept for text in item.references]

    english = webnlg("webnlg2020/en/dev", "en")
    if multilingual:
        return [
            (webnlg("webnlg2020/ru/test.xml", "ru"), 65),
            (webnlg("webnlg2023/ga/dev.xml", "ga"), 15),
            (english, 20),
        ]
    restaurants, tables, older = [], [], []
    for entry in json.loads((flags_data.DATA / "dart/dev.json").read_text(encoding="utf-8")):
        triples = tuple(map(tuple, entry["tripleset"]))
        for note in entry["annotations"] if _links(triples) not in reserved else ():
            if note["source"] == "webnlg":
                older.append(Correct(triples, note["text"]))
            elif note["source"] == "e2e":
                restaurants.append(Correct(triples, note["text"]))
            elif note["source"].startswith("Wiki") and "[" not in "".join(map("".join, triples)):
                tables.append(Correct(triples, note["text"]))
    relations = [
        Correct((tuple(part.strip() for part in re.split(r"<\w+>", entry["in"])[1:]),), entry["out"])
        for entry in json.loads((flags_data.DATA / "rel2text/test.json").read_text(encoding="utf-8"))["data"]
    ]
    return [(english, 62), (older, 16), (restaurants, 7), (tables, 4), (relations, 11)]


def _links(triples: tuple[Triple, ...]) -> frozenset[tuple[str, str]]:
    return frozenset((read_value(subject).name, read_value(object_).name) for subject, _, object_ in triples)


def _has_its_numbers(correct: Correct) -> bool:
    """Some references are faulty themselves. One that lacks a number or a date of its facts surely is."""
    candidates = Alignment(correct.triples, correct.text).candidates
    return all(found for value, found in candidates.items() if value.number is not None or value.date)


def batches(
    corpora: list[tuple[list[Correct], float]], turned: float, encoder: Encoder, seed: int
) -> Iterator[Batch]:
    chance = random.Random(seed)
    shares = {
        Corrupter(Pool(list(filter(_has_its_numbers, corpus)), seed)): share for corpus, share in corpora
    }
    if turned:
        shares[Turner(Pool(active_and_passive(corpora[0][0], seed), seed))] = turned
    while True:
        pool = []
        for corrupter in chance.choices(list(shares), list(shares.values()), k=BATCH * 12):
            sample = corrupter.sample(chance.choice(corrupter.pool.corpus))
            order = chance.sample(range(len(sample.triples)), len(sample.triples))
            sample.triples, sample.statuses = (
                [row[n] for n in order] for row in (sample.triples, sample.statuses)
            )
            # Unseen predicates get the plainest template, so it must be understood for every predicate.
            plain = {
                p: f"The {predicate_words(p)} of <s> is <o>."
                for _, p, _ in sample.triples
                if chance.random() < 0.2
            }
            sentences = [verbalise(triple, plain, qualified=True) for triple in sample.triples]
            alignment = Alignment(sample.triples, sample.text, plain)
            encoded = encoder.encode(alignment, sentences, range(len(sentences)), range(len(alignment.words)))
            if alignment.words and len(encoded.tokens) <= LONGEST:
                pool.append((sample, encoded))
        pool.sort(key=lambda item: len(item[1].tokens))
        groups = [pool[start : start + BATCH] for start in range(0, len(pool), BATCH)]
        yield from chance.sample(groups, len(groups))


def losses(sample: Sample, facts: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
    """On facts, on the text as a whole, on words, and on the kinds of fault."""
    labels = [sample.labels[word.start] for word in sample.alignment().words]
    sure = torch.tensor([status != "unknown" for status in sample.statuses])
    unsaid = torch.tensor([status in ("omitted", "distorted") for status in sample.statuses])
    distorted = torch.tensor([status == "distorted" for status in sample.statuses])
    suspect = torch.tensor([label != SUPPORTED for label in labels])
    known = torch.tensor([label != UNKNOWN for label in labels])
    intrinsic = torch.tensor([label == INTRINSIC for label in labels])

    def total(logits: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        return cross_entropy(logits, truth.float(), reduction="sum")

    # A text hallucinates if any of its words is unsupported.
    worst = words[suspect if suspect.any() else known, 0].max()
    wrong = suspect & known
    kinds = total(facts[unsaid, 1], distorted[unsaid]) + total(
        words[wrong, 1], intrinsic[wrong]
    ) / wrong.sum().clamp(1)
    on_words = total(words[known, 0], suspect[known])
    return torch.stack(
        [
            0.6 * total(facts[sure, 0], unsaid[sure]),
            0.5 * total(worst, suspect.any()),
            0.12 * on_words,
            0.2 * kinds,
        ]
    )


def untrained(adapter: str) -> tuple[Encoder, Network]:
    torch.manual_seed(0)
    tokenizer, pretrained = BASE_MODELS[adapter].load("AutoModelForSequenceClassification")
    network = Network(pretrained.cpu())
    with torch.no_grad():
        network.fact_head.weight *= 0.1
        network.word_head.weight *= 0.1
        network.fact_head.bias[0], network.word_head.bias[0] = -1, -3
    for weights in network.parameters():
        if not weights.requires_grad and weights.dim() == 2:
            # Converted once, and not by autocast at every step.
            weights.data = weights.data.bfloat16()
    return Encoder(tokenizer), network


def train(network: Network, stream: Iterator[Batch], steps: int, rate: float) -> None:
    learnt = network.learnt()
    paces = {"head": 0.25, "marks": 2, "link_bias": 20}
    groups = [
        {"params": [weights], "lr": rate * next((paces[part] for part in paces if part in name), 1)}
        for name, weights in learnt.items()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1, 1.5 * (1 - step / steps))
    )
    recent = []
    for step, batch in zip(range(1, steps + 1), stream, strict=False):
        with torch.autocast("cpu", torch.bfloat16):
            results = network([encoded for _, encoded in batch])
        loss = (
            sum(losses(sample, *result) for (sample, _), result in zip(batch, results, strict=True)) / BATCH
        )
        loss.sum().backward()
        torch.nn.utils.clip_grad_norm_(learnt.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        recent.append(loss.detach())
        if step % 50 == 0 or step == steps:
            print(
                step,
                f"{time.process_time():.0f} s",
                torch.stack(recent[-50:]).mean(0).numpy().round(3),
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", choices=list(STAGES))
    parser.add_argument("--out", type=Path, help="default: the shipped weights")
    options = parser.parse_args()
    encoder, network = untrained(options.adapter)
    corpora = sources(options.adapter == "multilingual")
    stages = []
    for seed, (steps, rate, turned) in enumerate(STAGES[options.adapter]):
        train(network, batches(corpora, turned, encoder, seed), steps, rate)
        stages.append({name: weights.detach().clone() for name, weights in network.learnt().items()})
    # The mean keeps the lessons on direction, with fewer of the false alarms that they bring.
    mean = {name: torch.stack([stage[name] for stage in stages]).mean(0).half() for name in stages[0]}
    save_file(mean, options.out or WEIGHTS / f"{options.adapter}.safetensors")


if __name__ == "__main__":
    main()
