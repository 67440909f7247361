"""Edits that leave a fact unsaid. Each returns whether it could be made with exact labels."""

from inventions import Inventor
from pool import are_alike, is_name, overlap
from samples import UNKNOWN, Sample
from wording import PLACES, SYMMETRIC

from workbench.faithfulness.values import predicate_words, read_value


class Omitter(Inventor):
    def add_fact(self, sample: Sample, fact: int) -> bool:
        triple = self.pool.neighbour(
            sample, self.random.choice([sample.triples[fact][0], *sample.entities()])
        )
        is_linked = any({triple[0], triple[2]} == {s, o} for s, _, o in sample.triples)
        if is_linked or (sample.hints_at(triple[2]) and PLACES.search(predicate_words(triple[1]))):
            return False
        if any(p == triple[1] for _, p, _ in sample.triples) and read_value(triple[2]).answer is not None:
            return False
        if triple[2] not in sample.entities() and sample.hints_at(triple[2], 0.75):
            return False
        sample.triples.append(triple)
        sample.statuses.append("omitted")
        return True

    def add_relation(self, sample: Sample, fact: int) -> bool:
        """A further fact between things that the text names, so that finding the names does not settle it."""
        subject, predicate, object_ = sample.triples[fact]
        kin = [t for _, _, o in self.pool.using.get(predicate, ()) for t in self.pool.naming[o]]
        other = self.random.choice(kin or self.pool.triples)[1]
        if self.random.random() < 0.4:
            subject, other = self.random.choice(sample.entities()), predicate
        is_implied = PLACES.search(predicate_words(other)) and sample.triples[fact][0] != subject
        is_known = any(
            s == subject and overlap(o, object_) and are_alike(p, other) for s, p, o in sample.triples
        )
        if (
            is_implied
            or is_known
            or not is_name(subject)
            or not is_name(object_)
            or overlap(subject, object_)
        ):
            return False
        if SYMMETRIC.search(predicate_words(other)):
            return False
        sample.triples.append((subject, other, object_))
        sample.statuses.append("omitted")
        return True

    def unname_subject(self, sample: Sample, fact: int) -> bool:
        """The text never says whom it is about."""
        subject = sample.triples[fact][0]
        spans = sample.spans_of(subject)
        if sample.lang != "en" or not sample.is_clean() or len(spans) != 1 or spans[0][0] > 0:
            return False
        sample.replace(spans[0], self.random.choice(["It", "It", "He", "They", "<unk>"]), UNKNOWN)
        sample.statuses = ["omitted" if subject in triple else "said" for triple in sample.triples]
        return True

    def drop_sentence(self, sample: Sample, fact: int) -> bool:
        alignment = sample.alignment()
        mentions = [sample.only_mention(n) for n in range(len(sample.triples))]
        if len(alignment.sentences) < 2 or not sample.is_clean() or None in mentions:
            return False
        homes = [alignment.sentence_of[mention.words[0]] for mention in mentions]
        if homes[fact] == 0:
            return False
        sample.statuses = ["omitted" if home == homes[fact] else "said" for home in homes]
        sample.replace(alignment.sentences[homes[fact]], "")
        return True
