"""A test set with its systems."""

from workbench.api.benchmarking import Benchmarking
from workbench.api.importing import Importing
from workbench.api.reporting import Reporting


class Dataset(Importing, Benchmarking, Reporting):
    """A test set with its systems. It always shows the store as it is now; tables are tidy DataFrames."""
