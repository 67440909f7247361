"""Everything that people add to a dataset."""

from workbench.api.rating import Rating


class HumanEvaluation(Rating):
    """Tags, ratings and campaigns, their analysis, and their exchange."""
