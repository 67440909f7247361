"""Text-to-RDF, quality estimation and snapshots."""

from workbench.api.freezing import Freezing


class Benchmarking(Freezing):
    """What a dataset offers of them."""
