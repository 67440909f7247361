"""Text-to-RDF, quality estimation and snapshots."""

from workbench.api.human import HumanEvaluation
from workbench.api.reading import Reading


class Benchmarking(HumanEvaluation, Reading):
    """What a dataset offers of them."""
