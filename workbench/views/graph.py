"""Laying out an input's facts as a small left-to-right graph."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.records import Triple


@dataclass
class Node:
    name: str
    # Each edge is a fact's index, its predicate and its object.
    edges: list[tuple[int, str, "Node"]] = field(default_factory=list)
    # An entity that is drawn in full elsewhere.
    repeated: bool = False


def fact_trees(triples: Sequence[Triple]) -> list[Node]:
    """Trees that hold every fact once. An entity met again, as in a cycle, is a leaf."""
    seen: set[str] = set()

    def grow(name: str, depth: int) -> Node:
        # A very long chain goes on in a tree of its own, which keeps it on the screen.
        if name in seen or depth > 3:
            return Node(name, repeated=name in seen or name in subjects)
        seen.add(name)
        own = [(index, triple) for index, triple in enumerate(triples) if triple[0] == name]
        return Node(
            name, [(index, predicate, grow(value, depth + 1)) for index, (_, predicate, value) in own]
        )

    subjects = dict.fromkeys(subject for subject, _, _ in triples)
    objects = {value for _, _, value in triples}
    return [grow(name, 0) for name in sorted(subjects, key=lambda name: name in objects) if name not in seen]
