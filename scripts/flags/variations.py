"""Edits that leave a text as right or as wrong as it was."""

import random

from pool import Pool, is_name
from samples import SUPPORTED, Sample

from workbench.faithfulness import verbalise
from workbench.faithfulness.lexicon import STOP_WORDS
from workbench.faithfulness.values import predicate_words, read_value


def vary(sample: Sample, pool: Pool) -> Sample:
    chance = pool.random.random
    if chance() < 0.12:
        _lengthen(sample, pool)
    if chance() < 0.1:
        _restate(sample, pool.random)
    if chance() < 0.08 and sample.lang == "en":
        sample.insert_sentence(pool.state(pool.random.choice(sample.triples)), SUPPORTED, pool.random)
    if chance() < 0.35:
        _rename(sample, pool)
    if chance() < 0.15:
        _copy_values(sample)
    return sample


def repeat_sentence(sample: Sample, chance: random.Random) -> None:
    start, end = chance.choice(sample.alignment().sentences or [(0, 0)])
    for _ in range(chance.choice([1, 1, 2])):
        sample.labels += sample.labels[-1:] + sample.labels[start:end]
        sample.text += f" {sample.text[start:end]}"


def _lengthen(sample: Sample, pool: Pool) -> None:
    for _ in range(pool.random.choice([1, 1, 2])):
        related = pool.texts_about.get((sample.lang, pool.random.choice(sample.entities())))
        more = pool.random.choice(related or pool.corpus)
        used = {(s, p) for s, p, _ in sample.triples}
        fits = more.lang == sample.lang and len(sample.triples) + len(more.triples) <= 10
        if fits and used.isdisjoint((s, p) for s, p, _ in more.triples):
            sample.extend(more)


def _restate(sample: Sample, chance: random.Random) -> None:
    """As plainly as template systems write."""
    form = chance.choice(
        ["", "", "<s> {} <o>.", "<s>'s {} is <o>.", "The {} of <s> is <o>.", "<o> is the {} of <s>."]
    )
    templates = {
        predicate: form.format(predicate_words(predicate))
        for _, predicate, object_ in sample.triples
        if form and read_value(object_).answer is None and (form.startswith("<s> ") or _is_noun(predicate))
    }
    qualified = chance.random() < 0.5
    sample.rewrite(" ".join(verbalise(triple, templates, qualified=qualified) for triple in sample.triples))


def _is_noun(predicate: str) -> bool:
    return set(predicate_words(predicate).split()).isdisjoint(STOP_WORDS)


def _rename(sample: Sample, pool: Pool) -> None:
    """New names on both sides, so that the network reads the text and does not recall the world."""
    for value in sample.entities():
        if is_name(value) and value in sample.entities() and pool.random.random() < 0.6:
            # Mostly a name of the same kind: one that has this place beside this predicate elsewhere.
            own = next(triple for triple in sample.triples if value in triple[::2])
            alike = pool.using[own[1]] if pool.random.random() < 0.8 else pool.triples
            new = pool.random.choice(alike)[0 if own[0] == value else 2]
            if is_name(new) and not sample.hints_at(new, 0.1):
                sample.rename(value, new)


def _copy_values(sample: Sample) -> None:
    """As the input spells them, which is what delexicalising systems do: `1930-01-20`, `2003.0`."""
    for value in sample.entities():
        for span in reversed(sample.spans_of(value)):
            sample.replace(span, value.replace("_", " ").strip('"'))
