"""Edits that put words into a text. Each returns whether it could be made with exact labels."""

from pool import Pool, are_alike, is_name, overlap
from samples import EXTRINSIC, INTRINSIC, UNKNOWN, Sample
from wording import DESCRIPTIONS, PLACES, REMARKS

from workbench.faithfulness.alignment import Alignment
from workbench.faithfulness.values import predicate_words, read_value


class Inventor:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.random = pool, pool.random

    def embellish(self, sample: Sample, fact: int) -> bool:
        description, value = self.random.choice(DESCRIPTIONS.split()), self.random.choice(sample.entities())
        spans = sample.spans_of(value)
        if sample.hints_at(description):
            return False
        if spans and is_name(value) and self.random.random() < 0.65:
            sample.replace((spans[0][0], spans[0][0]), f"{description} ", EXTRINSIC)
        else:
            sample.append(self.random.choice(REMARKS).format(description), EXTRINSIC)
        return True

    def invent_fact(self, sample: Sample, fact: int) -> bool:
        """A further sentence, often made of nothing but the input's own names and predicates."""
        subject, predicate, object_ = self.pool.neighbour(sample, sample.triples[fact][0])
        if self.random.random() < 0.3:
            subject, predicate = self.random.choice(sample.entities()), sample.triples[fact][1]
        if self.random.random() < 0.55:
            object_ = self.random.choice(sample.entities())
        is_place = PLACES.search(predicate_words(predicate))
        is_known = any(
            overlap(o, object_) and are_alike(p, predicate) and (s == subject or is_place)
            for s, p, o in sample.triples
        )
        if (
            is_known
            or not is_name(subject)
            or overlap(subject, object_)
            or read_value(object_).answer is not None
        ):
            return False
        if is_place and sample.hints_at(object_) and read_value(object_).number is None:
            return False
        triple = (subject, predicate, object_)
        sentence = self.pool.state(triple)
        start = sample.insert_sentence(sentence, UNKNOWN, self.random)
        alignment = Alignment([triple], sentence)
        found = alignment.facts[0]
        for begin, end in alignment.join([*found.cues, *(found.mention.extent if found.mention else ())]):
            sample.label(
                (start + begin, start + end), INTRINSIC if object_ in sample.entities() else EXTRINSIC
            )
        return True

    def extend_list(self, sample: Sample, fact: int) -> bool:
        """`fought in Grenada and the AC-130`: another fact's object, or a new one, joins this fact's."""
        subject, predicate, object_ = sample.triples[fact]
        triple = self.pool.neighbour(sample, subject)
        if (
            not sample.only_mention(fact)
            or not is_name(object_)
            or not is_name(triple[2])
            or sample.hints_at(triple[2], 0.3)
        ):
            return False
        end = sample.spans_of(object_)[0][1]
        is_fact = not are_alike(predicate, triple[1]) and self.random.random() < 0.7
        joint = " and " if is_fact else self.random.choice([" and ", ", "])
        sample.replace((end, end), read_value(triple[2]).name, INTRINSIC if is_fact else EXTRINSIC)
        sample.replace((end, end), joint, UNKNOWN)
        if is_fact:
            sample.triples.append(triple)
            sample.statuses.append("distorted")
        return True

    def garble_mention(self, sample: Sample, fact: int) -> bool:
        """A name is right in one place and wrong in another, so some of its facts may be wrong."""
        value = self.random.choice(sample.triples[fact][::2])
        spans, words = sample.spans_of(value), read_value(value).name.split()
        other = read_value(self.random.choice(self.pool.triples)[0]).name
        if len(spans) < 2 or not other or not is_name(value) or sample.hints_at(other, 0.1):
            return False
        start, end = self.random.choice(spans[1:])
        if len(words) > 1 and self.random.random() < 0.6:
            start += sample.text[start:end].rfind(" ") + 1
            other = other.split()[-1]
        sample.replace((start, end), other, INTRINSIC)
        for number, triple in enumerate(sample.triples):
            if value in triple and sample.statuses[number] == "said":
                sample.statuses[number] = "unknown"
        return True
