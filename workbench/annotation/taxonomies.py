"""Error types, as data."""

import json
import re
from functools import cache

from workbench import bundled


def type_key(name: str) -> str:
    """`Wrong coreference` and `wrong_coreference` are one type."""
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


@cache
def built_in(name: str) -> dict[str, str]:
    """Each type's description."""
    entries = json.loads((bundled.ROOT / "data" / "taxonomies" / f"{name}.json").read_bytes())
    return {entry["type"]: entry["description"] for entry in entries}
