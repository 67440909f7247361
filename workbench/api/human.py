"""Everything that people add to a dataset."""

from workbench.api.tagging import Tagging


class HumanEvaluation(Tagging):
    """Tags, ratings and campaigns, their analysis, and their exchange."""
