"""Whether outputs belong to the inputs they are paired with, and how to pair them if not."""

from workbench.alignment.check import check_alignment
from workbench.alignment.gaps import Gap, describe_gaps, find_gaps
from workbench.alignment.matching import match_to_facts, reorder
from workbench.alignment.misfits import Misfit, describe_misfits, summarise_misfits
from workbench.alignment.similarity import InputIndex, index_of

__all__ = [
    "Gap",
    "InputIndex",
    "Misfit",
    "check_alignment",
    "describe_gaps",
    "describe_misfits",
    "find_gaps",
    "index_of",
    "match_to_facts",
    "reorder",
    "summarise_misfits",
]
