"""What edits draw on: a corpus's facts and texts."""

import datetime
import random
import re
from collections import defaultdict
from collections.abc import Sequence

from samples import Correct, Sample
from wording import FAMILIES

from workbench.faithfulness import verbalise
from workbench.faithfulness.mentions import terms_of
from workbench.faithfulness.values import predicate_words, read_value
from workbench.faithfulness.words import stem
from workbench.records import Triple


class Pool:
    def __init__(self, corpus: Sequence[Correct], seed: int) -> None:
        self.corpus, self.random = corpus, random.Random(seed)
        self.triples = sorted({triple for correct in corpus for triple in correct.triples})
        self.about: dict[str, list[Triple]] = defaultdict(list)
        self.using: dict[str, list[Triple]] = defaultdict(list)
        self.texts_about: dict[tuple[str, str], list[Correct]] = defaultdict(list)
        self.naming: dict[str, list[Triple]] = defaultdict(list)
        for triple in self.triples:
            self.naming[triple[2]].append(triple)
            self.about[triple[0]].append(triple)
            self.using[triple[1]].append(triple)
        self.sentences: dict[str, list[Correct]] = defaultdict(list)
        for correct in corpus:
            if len(correct.triples) == 1:
                self.sentences[correct.triples[0][1]].append(correct)
            self.texts_about[correct.lang, correct.triples[0][0]].append(correct)

    def neighbour(self, sample: Sample, subject: str) -> Triple:
        """A fact that could be about the subject: a true one, or one about something of its kind."""
        true = [triple for triple in self.about.get(subject, ()) if triple not in sample.triples]
        if true and self.random.random() < 0.7:
            return self.random.choice(true)
        own = [triple for triple in sample.triples if triple[0] == subject] or sample.triples
        subject, predicate, _ = self.random.choice(own)
        alike = self.about[self.random.choice(self.using[predicate])[0]]
        _, predicate, object_ = self.random.choice(alike if len(alike) > 2 else self.triples)
        return subject, predicate, object_

    def state(self, triple: Triple) -> str:
        """The fact in a person's words for another fact of its predicate, or else by template."""
        if models := self.sentences.get(triple[1]):
            sample = Sample(self.random.choice(models))
            subject, _, object_ = sample.triples[0]
            if sample.rename(subject, "Xqa") and sample.rename(object_, "Xqb"):
                return sample.text.replace("Xqa", read_value(triple[0]).name).replace(
                    "Xqb", read_value(triple[2]).name
                )
        return verbalise(triple)

    def other_value(self, predicate: str, raw: str) -> str:
        value = read_value(raw)
        if value.answer is not None:
            return "no" if value.answer else "yes"
        if value.date:
            days = self.random.choice([1, 3, 10, 31, 365, 3652]) * self.random.choice([-1, 1])
            return str(value.date + datetime.timedelta(days))
        digits = [match.start() for match in re.finditer(r"\d", re.sub(r"\.0\b.*", "", raw))]
        if digits and self.random.random() < 0.7:
            at = self.random.choice(digits[:4])
            return raw[:at] + self.random.choice(["", raw[at] * 2, *"123456789"]) + raw[at + 1 :] or raw
        other = self.random.choice(self.using[predicate] * 20 + self.random.sample(self.triples, 10))[2]
        words = value.name.split()
        if 1 < len(words) < 4 and self.random.random() < 0.35:
            words[self.random.randrange(len(words))] = self.random.choice(
                read_value(other).name.split() or words
            )
            return raw if " ".join(words) == value.name else " ".join(words)
        return other


def is_name(raw: str) -> bool:
    value = read_value(raw)
    return value.answer is None and value.name[:1].isupper()


def overlap(one: str, other: str) -> bool:
    return not set(terms_of(read_value(one).name)).isdisjoint(terms_of(read_value(other).name))


def are_alike(one: str, other: str) -> bool:
    """Whether two predicates may mean the same."""
    old, new = predicate_words(one), predicate_words(other)
    old_stems, new_stems = ({stem(term) for term in terms_of(words)} for words in (old, new))
    is_life_event = {"birth", "death"} & (old_stems ^ new_stems)
    is_family = not is_life_event and any(family.search(old) and family.search(new) for family in FAMILIES)
    return is_family or old_stems <= new_stems or new_stems <= old_stems
