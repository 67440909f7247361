"""One text with its gold triples, and what each system matched, partly matched, missed and made up."""

from dataclasses import dataclass
from typing import Any

from workbench.example import Output
from workbench.faithfulness import align
from workbench.metrics.triple_sets import Match, match_triples
from workbench.metrics.triple_words import elements_of
from workbench.views.graph import fact_trees
from workbench.views.html import render
from workbench.views.markup import marked_runs
from workbench.views.side_by_side import SideBySide, merged


@dataclass(frozen=True, repr=False)
class TripleMatches(SideBySide):
    """The side-by-side view of a text-to-RDF dataset."""

    def html(self) -> str:
        item = self.example.input
        text = item.references[0]
        return render(
            "triple_matches",
            view=self,
            item=item,
            fields=self.example.fields,
            trees=fact_trees(item.triples) if self.graph else [],
            source=Output("", None, text, align(item.triples, text)),
            cards=[self._matched(group) for group in merged(self.example.outputs)],
            marked_runs=marked_runs,
            as_written=str,
        )

    def _matched(self, group: list[Output]) -> dict[str, Any]:
        text = group[0].text
        matches = [] if text is None else match_triples(self.example.input.triples, text)
        return {
            "systems": group,
            "text": text,
            "rows": [(match, self._elements(match)) for match in matches],
            "tags": [tag for output in group for tag in output.tags],
            # Precision and recall would crowd the card; the tables have them.
            "scores": {
                label: value
                for output in group
                for label, value in output.scores.items()
                if not label.startswith(("Precision (", "Recall ("))
            },
        }

    def _elements(self, match: Match) -> list[tuple[str, str | None]]:
        """Each element to show, with the gold element that it should have been."""
        if match.fact is None:
            return [(element, None) for element in match.candidate or [match.line or ""]]
        gold = self.example.input.triples[match.fact]
        shown = match.candidate or gold
        return [
            (element, None if ours.words == theirs.words else wanted)
            for element, wanted, ours, theirs in zip(
                shown, gold, elements_of(shown), elements_of(gold), strict=True
            )
        ]

    def __repr__(self) -> str:
        item = self.example.input
        lines = [f"{item.id}: {item.references[0]}"]
        for output in self.example.outputs:
            lines.append(f"{output.system}:{' (no output)' if output.text is None else ''}")
            for match in [] if output.text is None else match_triples(item.triples, output.text):
                lines.append(f"  {match.status:15}{match.line or ' | '.join(item.triples[match.fact or 0])}")
        return "\n".join(lines)
