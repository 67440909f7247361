"""A test set with its systems."""

from workbench.api.importing import Importing
from workbench.api.reading import Reading


class Dataset(Importing, Reading):
    """A test set with its systems. It always shows the store as it is now; tables are tidy DataFrames."""
