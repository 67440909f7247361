"""Files and in-memory tables -> plain records. Every reader is all or nothing."""

from workbench.readers.datasets import DatasetFile, read_dataset
from workbench.readers.names import system_names
from workbench.readers.outputs import read_outputs

__all__ = ["DatasetFile", "read_dataset", "read_outputs", "system_names"]
