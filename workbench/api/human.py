"""Everything that people add to a dataset."""

from workbench.api.campaigning import Campaigning
from workbench.api.desks import Desks
from workbench.api.exchanging import Exchanging
from workbench.api.rating_statistics import RatingStatistics


class HumanEvaluation(Desks, RatingStatistics, Campaigning, Exchanging):
    """Tags, ratings and campaigns, their analysis, and their exchange."""
