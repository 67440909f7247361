"""Snapshots and archives of a store."""

from workbench.api.managing import Managing


class Citing(Managing):
    """What a store offers of them."""
