"""Everything that people add to a dataset."""

from workbench.api.campaigning import Campaigning
from workbench.api.correlating import Correlating
from workbench.api.desks import Desks
from workbench.api.exchanging import Exchanging


class HumanEvaluation(Desks, Correlating, Campaigning, Exchanging):
    """Tags, ratings and campaigns, their analysis, and their exchange."""
