"""What can be seen in a text without a model: which facts the aligner finds, and how they are worded."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbench.faithfulness.alignment import ENOUGH, Alignment
from workbench.quality.judgements import Item

BAGS = ("words", "patterns", "characters", "facts")

_TOKEN = re.compile(r"\w+|[^\w\s]")


def describe(item: Item) -> tuple[list[float], dict[str, list[str]]]:
    """Numbers, and a list of terms for each of `BAGS`."""
    triples, text = item
    alignment = Alignment(triples, text)
    pattern = _TOKEN.findall(_without_values(alignment))
    phrases = dict.fromkeys(_ngrams([token.lower() for token in pattern], 2))
    facts = []
    for (_, predicate, _), fact in zip(triples, alignment.facts, strict=True):
        # Repeated, so that it is not drowned by the phrases.
        facts += [f"{predicate}|found:{bool(alignment.spans(fact))}|cued:{bool(fact.cues)}"] * 50
        facts += [f"{predicate}|{phrase}" for phrase in phrases]
    spaced = f" {' '.join(text.split())} "
    return _numbers(alignment), {
        "words": _ngrams(_TOKEN.findall(text), 3),
        "patterns": _ngrams(pattern, 3),
        "characters": [
            spaced[at : at + size] for size in (2, 3, 4, 5) for at in range(len(spaced) - size + 1)
        ],
        "facts": facts,
    }


def _numbers(alignment: Alignment) -> list[float]:
    text, facts = alignment.text.strip(), alignment.facts
    keys = [word.key for word in alignment.words]
    size, length = max(1, len(facts)), max(1, len(keys))
    coverage = np.array([fact.mention.coverage if fact.mention else 0.0 for fact in facts] or [1.0])
    lacking = int((coverage < ENOUGH).sum())
    subjects = [
        max((mention.coverage for mention in alignment.candidates.get(fact.subject, ())), default=0.0)
        for fact in facts
    ]
    bigrams = list(pairwise(keys))
    trigrams = list(pairwise(bigrams))
    unexplained = sum(
        word.is_content and at not in alignment.named for at, word in enumerate(alignment.words)
    )
    return [
        *(np.log1p(len(keys)), len(keys) / size, len(facts)),
        *(len(alignment.sentences), len(alignment.sentences) / size),
        *(coverage.mean(), coverage.min(), lacking, lacking > 0, sum(subjects) / size),
        sum(bool(fact.cues) for fact in facts) / size,
        sum(not fact.cues and not fact.mention for fact in facts),
        sum(map(alignment.is_repeated, facts)),
        *(len(alignment.named) / length, unexplained / size, len(set(keys)) / length),
        *(np.log1p(len(bigrams) - len(set(bigrams))), np.log1p(len(trigrams) - len(set(trigrams)))),
        *(text[:1].isupper(), text.endswith((".", "!", "?")), text.count(",") / length),
    ]


def _without_values(alignment: Alignment) -> str:
    """The text with each subject and object replaced by its role, so that wordings are learnt apart from names."""
    roles: dict[int, str] = {}
    for (_, predicate, _), fact in zip(alignment.triples, alignment.facts, strict=True):
        for value, role in ((fact.object, re.sub(r"\W", "", predicate)), (fact.subject, "subject")):
            for mention in alignment.mentions.get(value, ()):
                if mention.coverage >= ENOUGH:
                    roles = dict.fromkeys(mention.extent, f"_{role}_") | roles
    pieces, end = [], 0
    for at, word in enumerate(alignment.words):
        if at in roles:
            if roles.get(at - 1) != roles[at]:
                pieces += [alignment.text[end : word.start], f" {roles[at]} "]
            end = word.end
    return "".join([*pieces, alignment.text[end:]])


def _ngrams(tokens: Sequence[str], longest: int) -> list[str]:
    padded = ["<s>", *tokens, "</s>"]
    return [
        " ".join(padded[at : at + size])
        for size in range(1, longest + 1)
        for at in range(len(padded) - size + 1)
    ]
