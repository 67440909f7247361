"""Text-to-RDF, quality estimation and snapshots."""

from workbench.api.choosing import Choosing
from workbench.api.freezing import Freezing


class Benchmarking(Freezing, Choosing):
    """What a dataset offers of them."""
