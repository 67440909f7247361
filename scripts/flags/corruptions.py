"""Faulty texts with exact labels, made by editing correct texts or their facts."""

import re

from omissions import Omitter
from pool import are_alike, is_name, overlap
from samples import EXTRINSIC, INTRINSIC, UNKNOWN, Correct, Sample
from variations import repeat_sentence, vary
from wording import OPPOSITES, PLACES, SYMMETRIC

from workbench.faithfulness.mentions import terms_of
from workbench.faithfulness.values import predicate_words, read_value


class Corrupter(Omitter):
    def sample(self, correct: Correct) -> Sample:
        sample = vary(Sample(correct), self.pool)
        edits = {
            self.add_fact: 22,
            self.add_relation: 7,
            self.unname_subject: 5,
            self.drop_sentence: 7,
            self.remove_fact: 17,
            self.change_value: 10,
            self.change_predicate: 18,
            self.misname_object: 8,
            self.misname_subject: 8,
            self.exchange_names: 9,
            self.garble_name: 6,
            self.change_wording: 4 if correct.lang == "en" else 0,
            self.replace_facts: 2,
            self.embellish: 4 if correct.lang == "en" else 0,
            self.invent_fact: 12 if correct.lang == "en" else 0,
            self.extend_list: 9 if correct.lang == "en" else 0,
            self.garble_mention: 9,
        }
        wanted = self.random.choices([0, 1, 2, 3], [33, 47, 15, 5])[0]
        for edit in self.random.choices(list(edits), list(edits.values()), k=4 * wanted):
            said = [n for n, status in enumerate(sample.statuses) if status == "said"]
            if wanted and said:
                wanted -= edit(sample, self.random.choice(said))
        if self.random.random() < 0.08:
            repeat_sentence(sample, self.random)
        return sample

    def remove_fact(self, sample: Sample, fact: int) -> bool:
        subject, predicate, object_ = sample.triples[fact]
        others = [triple for n, triple in enumerate(sample.triples) if n != fact]
        known = {
            term for s, _, o in others for part in (s, o) for term in terms_of(read_value(part).full_name)
        }
        is_implied = known.issuperset(terms_of(read_value(object_).name)) and (
            PLACES.search(predicate_words(predicate))
            or any({s, o} == {subject, object_} for s, _, o in others)
        )
        if not others or is_implied:
            return False
        sample.blame(fact, EXTRINSIC)
        if not any(subject in triple for triple in others):
            for span in sample.spans_of(subject):
                sample.label(span, EXTRINSIC)
        del sample.triples[fact], sample.statuses[fact]
        return True

    def change_value(self, sample: Sample, fact: int) -> bool:
        subject, predicate, object_ = sample.triples[fact]
        other = self.pool.other_value(predicate, object_)
        if other == object_ or (sample.hints_at(other, 0.75) and read_value(other).answer is None):
            return False
        if self.random.random() < 0.4 and sample.only_mention(fact) and read_value(other).answer is None:
            return sample.misstate(fact, read_value(other).name)
        if read_value(object_).answer is None and not sample.hints_at(object_):
            return False
        sample.blame(fact, INTRINSIC, cues=False)
        sample.triples[fact], sample.statuses[fact] = (subject, predicate, other), "distorted"
        return True

    def change_predicate(self, sample: Sample, fact: int) -> bool:
        subject, predicate, object_ = sample.triples[fact]
        _, other, other_object = self.pool.neighbour(sample, subject)
        if are_alike(predicate, other) or not sample.only_mention(fact):
            return False
        if read_value(object_).answer is not None or read_value(other_object).answer is not None:
            return False
        if sum(object_ in triple for triple in sample.triples) > 1:
            other_object = object_
        elif self.random.random() < 0.7 and not sample.hints_at(other_object):
            # The fact stays a true one, and it is the text that reads oddly, as in real errors.
            sample.rename(object_, other_object)
        else:
            other_object = object_
        sample.blame(fact, INTRINSIC)
        sample.triples[fact], sample.statuses[fact] = (subject, other, other_object), "distorted"
        return True

    def misname_object(self, sample: Sample, fact: int) -> bool:
        """The text puts another of the input's values in the object's place."""
        subject, predicate, object_ = sample.triples[fact]
        other = self.random.choice(sample.entities())
        if (subject, predicate, other) in sample.triples:
            return False
        if overlap(object_, other) or not sample.only_mention(fact) or read_value(other).answer is not None:
            return False
        return sample.misstate(fact, read_value(other).name)

    def misname_subject(self, sample: Sample, fact: int) -> bool:
        """The fact is about one thing, and the text says it of another."""
        subject, predicate, object_ = sample.triples[fact]
        other = self.random.choice(sample.entities())
        if overlap(other, subject) or overlap(other, object_) or not is_name(other):
            return False
        is_place = PLACES.search(predicate_words(predicate))
        if is_place or not sample.only_mention(fact) or (other, predicate, object_) in sample.triples:
            return False
        spans, homes = sample.spans_of(subject), [s for s, _, _ in sample.triples].count(subject)
        if self.random.random() < 0.6:
            if len(spans) != 1 or not sample.is_clean() or homes > 2:
                return False
            sample.replace(spans[0], read_value(other).name, INTRINSIC)
            sample.distort([n for n, triple in enumerate(sample.triples) if subject in triple])
            return True
        sample.distort([fact])
        sample.triples[fact] = (other, predicate, object_)
        return True

    def exchange_names(self, sample: Sample, fact: int, *, with_subject: bool = False) -> bool:
        """Two values change places in the text: a fact turned round, or two facts crossed."""
        subject, _, one = sample.triples[fact]
        other = subject if with_subject else self.random.choice([subject, *sample.entities()])
        spans = {value: sample.spans_of(value) for value in (one, other)}
        if overlap(one, other) or not all(spans.values()) or not sample.is_clean():
            return False
        exchange = {one: other, other: one}
        stated = {(exchange.get(s, s), p, exchange.get(o, o)) for s, p, o in sample.triples}
        wrong = [n for n, triple in enumerate(sample.triples) if triple not in stated]
        predicates = [predicate_words(sample.triples[n][1]) for n in wrong]
        are_places = len(wrong) > 1 and all(PLACES.search(words) for words in predicates)
        if not wrong or are_places or any(SYMMETRIC.search(words) for words in predicates):
            return False
        for span, value in sorted(((at, name) for name in spans for at in spans[name]), reverse=True):
            sample.replace(span, read_value(exchange[value]).name)
        sample.distort(wrong)
        return True

    def garble_name(self, sample: Sample, fact: int) -> bool:
        """The text has another name, or half of one, for a subject: as a model does for one it never saw."""
        subject, predicate, _ = sample.triples[fact]
        spans, words = sample.spans_of(subject), read_value(subject).name.split()
        other = read_value(self.random.choice(self.pool.using.get(predicate) or self.pool.triples)[0]).name
        if not spans or not other or not sample.is_clean() or sample.hints_at(other, 0.1):
            return False
        if 1 < len(words) < 4 and self.random.random() < 0.4:
            words[self.random.randrange(len(words))] = self.random.choice(other.split())
            other = " ".join(words)
        for span in reversed(spans):
            sample.replace(span, other, INTRINSIC)
        for number, triple in enumerate(sample.triples):
            if subject in triple:
                sample.statuses[number] = "distorted"
        return True

    def change_wording(self, sample: Sample, fact: int) -> bool:
        """One word turns the fact false: a negation, an opposite or another unit."""
        mention = sample.only_mention(fact)
        if not mention or not sample.is_clean():
            return False
        words = sample.alignment().words
        start, end = words[mention.words[0]].start, words[mention.words[-1]].end
        _, predicate, object_ = sample.triples[fact]
        stated = f"{predicate_words(predicate)} {read_value(object_).unit}".lower()
        for word in words[max(0, mention.words[0] - 4) : mention.words[-1] + 2]:
            sign, opposite = OPPOSITES.get(word.key, ("", ""))
            if (
                sign
                and sign in stated
                and not any(sign in t[1].lower() for t in sample.triples if t[1] != predicate)
            ):
                sample.replace((word.start, word.end), opposite, INTRINSIC)
                sample.statuses[fact] = "distorted"
                return True
        verb = re.search(r"\b(is|was|are) (?=(\w+ ){0,4}$)", sample.text[:start])
        is_last = re.match(r"\W*$", sample.text[end:])
        if not verb or not is_last or len(sample.triples) > 3 or "not " in sample.text:
            return False
        sample.blame(fact, UNKNOWN)
        sample.replace((verb.end(), verb.end()), "not ", INTRINSIC)
        sample.statuses[fact] = "distorted"
        return True

    def replace_facts(self, sample: Sample, fact: int) -> bool:
        """The text is about something else altogether."""
        triples = self.random.choice(self.pool.corpus).triples
        if any(sample.hints_at(part, 0.1) for s, _, o in triples for part in (s, o)):
            return False
        sample.label((0, len(sample.text)), UNKNOWN)
        for value in sample.entities():
            for span in sample.spans_of(value):
                sample.label(span, EXTRINSIC)
        sample.triples, sample.statuses = list(triples), ["omitted"] * len(triples)
        return True
