"""Keeping charts readable when a field has very many values."""

import pandas as pd

from workbench.dashboard.display import notice

MOST_SLICES = 40


def largest_slices(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    numbers = table.groupby(by, sort=False).ngroup()
    sizes = table["n"].groupby(numbers).max()
    if len(sizes) <= MOST_SLICES:
        return table
    notice(
        f"The {MOST_SLICES} largest of {len(sizes):,} slices are drawn. The exported table has them all.",
        "info",
    )
    return table[numbers.isin(sizes.nlargest(MOST_SLICES).index)]
