"""Text-to-RDF, quality estimation and snapshots."""

from workbench.api.text_to_rdf import TextToRdf


class Benchmarking(TextToRdf):
    """What a dataset offers of them."""
