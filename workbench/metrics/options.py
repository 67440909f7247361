"""The settings that a metric is created with."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    """Each metric takes what applies to it, and shows that in its signature."""

    lang: str = "en"
    lowercase: bool = False
    tokenize: str | None = None

    @property
    def language(self) -> str:
        """The language without its region: `en` for `en-GB`."""
        return re.split("[-_]", self.lang.lower())[0]
