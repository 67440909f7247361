"""From probabilities to what people read: statuses, spans and the reasons for them."""

from collections.abc import Sequence

import numpy as np

from workbench.faithfulness.alignment import ENOUGH, AlignedFact, Alignment
from workbench.faithfulness.judgement import FactVerdict, Span, UnsupportedSpan
from workbench.scorer import Floats

# In a text that hallucinates, a word this likely to be unsupported is marked.
_WORTH_MARKING = 0.35


def fact_verdict(
    alignment: Alignment,
    fact: AlignedFact,
    sentence: str,
    said: float,
    is_distorted: bool,
    unsupported: Sequence[UnsupportedSpan],
) -> FactVerdict:
    spans = alignment.spans(fact)
    evidence = (
        f"Tested “{sentence}” against the text: {said:.0%} likely to be said. {_search(alignment, fact)}"
    )
    if said >= 0.5:
        spans = spans or alignment.join(alignment.cues(fact.terms))
        return FactVerdict("said", said, spans, alignment.is_repeated(fact), evidence.strip())
    if is_distorted:
        return FactVerdict(
            "distorted", said, spans or _rival(alignment, fact, unsupported), False, evidence.strip()
        )
    return FactVerdict("omitted", said, [], False, evidence.strip())


def unsupported_spans(alignment: Alignment, unsupported: Floats, intrinsic: Floats) -> list[UnsupportedSpan]:
    """Runs of doubtful words. There is always one, round the most doubtful."""
    runs: list[list[int]] = []
    for position in np.flatnonzero(unsupported >= min(_WORTH_MARKING, unsupported.max())).tolist():
        if runs and _continues(alignment, runs[-1][-1], position):
            runs[-1].append(position)
        else:
            runs.append([position])
    has_content = [run for run in runs if any(alignment.words[n].is_content for n in run)]
    spans = []
    for run in has_content or runs:
        start, end = alignment.words[run[0]].start, alignment.words[run[-1]].end
        is_intrinsic = np.average(intrinsic[run], weights=unsupported[run]) > 0.5
        verdict = "conflicts with the facts" if is_intrinsic else "is not in the facts"
        evidence = (
            f"“{alignment.text[start:end]}” {verdict}: {unsupported[run].max():.0%} likely to be unsupported."
        )
        spans.append(UnsupportedSpan(start, end, "intrinsic" if is_intrinsic else "extrinsic", evidence))
    return spans


def _continues(alignment: Alignment, last: int, position: int) -> bool:
    between = alignment.words[last + 1 : position]
    in_sentence = alignment.sentence_of[last] == alignment.sentence_of[position]
    return in_sentence and len(between) <= 2 and not any(word.is_content for word in between)


def _search(alignment: Alignment, fact: AlignedFact) -> str:
    """What the aligner could not find of the fact's subject and object."""
    notes = []
    for value in dict.fromkeys((fact.subject, fact.object)):
        best = max(alignment.candidates.get(value, ()), key=lambda mention: mention.coverage, default=None)
        if value.answer is not None or not value.name or (best and best.coverage >= 0.9):
            continue
        if best and best.coverage >= ENOUGH:
            found = alignment.text[alignment.words[best.words[0]].start : alignment.words[best.words[-1]].end]
            notes.append(f"The nearest to “{value.name}” is “{found}”.")
        else:
            notes.append(f"“{value.name}” was not found.")
    return " ".join(notes)


def _rival(alignment: Alignment, fact: AlignedFact, unsupported: Sequence[UnsupportedSpan]) -> list[Span]:
    """Where the object is missing, the conflicting words nearest to the predicate's stand in its place."""
    conflicts = [(span.start, span.end) for span in unsupported if span.kind == "intrinsic"]
    cues = [alignment.words[position].start for position in alignment.cues(fact.terms)]
    if not cues or not conflicts:
        return conflicts if len(conflicts) == 1 else []
    return [min(conflicts, key=lambda span: min(abs(span[0] - cue) for cue in cues))]
