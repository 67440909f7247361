"""The `workbench` command. It only wraps the Python API, which it imports late so that `--help` is quick."""

from workbench.cli import benchmarking, campaigns, human, importing, results, serving
from workbench.cli.shared import main

__all__ = ["benchmarking", "campaigns", "human", "importing", "main", "results", "serving"]
