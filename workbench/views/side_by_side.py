"""One input with its facts, references and outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.example import Example, Output
from workbench.faithfulness import align
from workbench.views.example_latex import example_latex
from workbench.views.graph import fact_trees
from workbench.views.html import render, standalone
from workbench.views.markup import marked_runs, readable, word_differences

_REFERENCES_SHOWN = 3


def merged(outputs: Sequence[Output]) -> list[list[Output]]:
    """Systems that wrote the same text are read once."""
    groups: dict[str | None, list[Output]] = {}
    for output in outputs:
        groups.setdefault(output.text, []).append(output)
    return list(groups.values())


@dataclass(frozen=True)
class SideBySide:
    """Displays itself in a notebook. `workbench.save` saves it as HTML or LaTeX."""

    example: Example
    # Facts as a graph instead of a list.
    graph: bool = False
    # A fact x system grid above the texts.
    grid: bool = False
    # Shows word differences against this output, instead of the facts' words.
    against: Output | None = None
    # Whether each output has a button for tagging it.
    taggable: bool = False

    def html(self) -> str:
        item = self.example.input
        references = self._references()
        return render(
            "example",
            view=self,
            item=item,
            fields=self.example.fields,
            trees=fact_trees(item.triples) if self.graph else [],
            references=references[:_REFERENCES_SHOWN],
            more_references=references[_REFERENCES_SHOWN:],
            groups=[self._card(group) for group in merged(self.example.outputs)],
            marked_runs=marked_runs,
            readable=readable,
        )

    def latex(self) -> str:
        return example_latex(self.example.input, self._references()[:1], merged(self.example.outputs))

    def _references(self) -> list[Output]:
        item = self.example.input
        return [Output("", None, text, align(item.triples, text)) for text in item.references]

    def _card(self, group: list[Output]) -> dict[str, Any]:
        tags = [tag for output in group for tag in output.tags]
        shown = replace(group[0], tags=tags)
        base = self.against.text if self.against else None
        is_base = self.against is not None and any(output.system == self.against.system for output in group)
        return {
            "systems": group,
            "output": shown,
            # Equal texts have equal computed scores, but may have been rated differently.
            "scores": {
                label: " / ".join(
                    dict.fromkeys(output.scores[label] for output in group if label in output.scores)
                )
                for each in group
                for label in each.scores
            },
            "is_base": is_base,
            "differences": word_differences(base, shown.text)
            if base and shown.text and not is_base
            else None,
        }

    def _repr_html_(self) -> str:
        return standalone(self.html())

    def __repr__(self) -> str:
        item = self.example.input
        lines = [item.id, *(f"  {index}  {' | '.join(triple)}" for index, triple in enumerate(item.triples))]
        lines += [f"reference: {text}" for text in item.references]
        lines += [
            f"{each.system}: {'(no output)' if each.text is None else each.text}"
            for each in self.example.outputs
        ]
        return "\n".join(lines)
