"""Who did what to whom. References seldom say a fact with an active verb, so its direction needs lessons of its own."""

import random
from collections.abc import Sequence

from corruptions import Corrupter
from pool import is_name, overlap
from samples import Correct, Sample

from workbench.faithfulness.values import read_value

# Model-written: the doer, and the verb's present, past and participle.
_VERBS = """owner owns owned owned; founder founds founded founded; author writes wrote written;
    successor succeeds succeeded succeeded; successor follows followed followed; manager manages managed managed;
    predecessor precedes preceded preceded; creator creates created created; operator operates operated operated;
    operator runs ran run; leader leads led led; leader runs ran run; leader governs governed governed;
    director directs directed directed; discoverer discovers discovered discovered; employer employs employed employed;
    producer produces produced produced; publisher publishes published published; builder builds built built;
    architect designs designed designed; manufacturer makes made made; editor edits edited edited;
    commander commands commanded commanded; teacher teaches taught taught; developer develops developed developed;
    distributor distributes distributed distributed; composer composes composed composed; buyer buys bought bought;
    advisor advises advised advised; host hosts hosted hosted; winner wins won won; chairman chairs chaired chaired"""


def active_and_passive(corpus: Sequence[Correct], seed: int, count: int = 3000) -> list[Correct]:
    """Between random names, so that only the grammar tells the direction."""
    chance = random.Random(seed)
    names = sorted(
        {part for correct in corpus for s, _, o in correct.triples for part in (s, o) if is_name(part)}
    )
    names = [name for name in names if len(read_value(name).name.split()) <= 3]
    texts = []
    while len(texts) < count:
        doer, other = chance.sample(names, 2)
        if overlap(doer, other):
            continue
        noun, present, past, participle = chance.choice(_VERBS.split(";")).split()
        triple = chance.choice([*[(other, noun, doer)] * 4, (other, f"{participle} by", doer)])
        a, b = read_value(doer).name, read_value(other).name
        active = [f"{a} {present} {b}.", f"{a} {past} {b}."]
        passive = [f"{b} is {participle} by {a}.", f"{b} was {participle} by {a}."]
        texts.append(Correct((triple,), chance.choice([*active * 2, *passive, f"{b}'s {noun} is {a}."])))
    return texts


class Turner(Corrupter):
    """Turns half of the facts round, and does nothing else."""

    def sample(self, correct: Correct) -> Sample:
        sample = Sample(correct)
        if self.random.random() < 0.5:
            self.exchange_names(sample, 0, with_subject=True)
        for _ in range(self.random.choice([0, 0, 1, 2])):
            sample.extend(self.random.choice(self.pool.corpus))
        return sample
