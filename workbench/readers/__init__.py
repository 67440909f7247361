"""Files and in-memory tables -> plain records. Every reader is all or nothing."""

from workbench.readers.datasets import DatasetFile, read_dataset
from workbench.readers.extras import read_fields, read_scores
from workbench.readers.names import system_names
from workbench.readers.outputs import CountError, read_id_list, read_outputs, read_systems, read_texts
from workbench.readers.table import Columns

__all__ = [
    "Columns",
    "CountError",
    "DatasetFile",
    "read_dataset",
    "read_fields",
    "read_id_list",
    "read_outputs",
    "read_scores",
    "read_systems",
    "read_texts",
    "system_names",
]
