"""Reading the parts of a triple: names, numbers with units, dates and predicates."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)

_DATE = re.compile(r"\+?(\d{4})-(\d\d)-(\d\d)(?:T00:00:00Z?)?")
_QUANTITY = re.compile(r'"?([-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)"?(?:[ _]*\(([^()]+)\))?')
_CAMEL_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=\d)")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class Value:
    """A subject or an object."""

    # As a person would write it.
    name: str
    # What tells it from its namesakes, as in `Turn_Me_On_(album)`. A text need not say it.
    qualifier: str = ""
    number: float | None = None
    unit: str = ""
    date: datetime.date | None = None
    answer: bool | None = None

    @property
    def core(self) -> str:
        """The name without its unit."""
        return self.name.removesuffix(self.unit).strip()

    @property
    def full_name(self) -> str:
        return f"{self.name} ({self.qualifier})" if self.qualifier else self.name


@lru_cache(maxsize=65536)
def read_value(raw: str) -> Value:
    text = re.sub(r'(?<=")(@[a-z]{2}|\^\^\S+)$', "", raw.strip())
    if text.count('"') == 2 and text[0] == text[-1] == '"':
        text = text[1:-1].strip()
    if date := _read_date(text):
        return Value(f"{date.day} {MONTHS[date.month - 1]} {date.year}", date=date)
    if quantity := _QUANTITY.fullmatch(text):
        digits, unit = re.sub(r"\.0+$", "", quantity[1]), _unit(quantity[2] or "")
        return Value(f"{digits} {unit}".strip(), number=float(digits), unit=unit)
    qualified = re.fullmatch(r"(.+?)_\(([^()]+)\)", text)
    name, qualifier = qualified.groups() if qualified else (text, "")
    return Value(spaced(name), spaced(qualifier), answer=_ANSWERS.get(name.lower()))


@lru_cache(maxsize=65536)
def predicate_words(predicate: str) -> str:
    """`birthPlace`, `birth_place` and `BIRTH PLACE` are all `birth place`."""
    words = spaced(_CAMEL_BREAK.sub(" ", predicate).replace("/", " or ")).split()
    keeps_acronyms = not predicate.isupper()
    return " ".join(w if keeps_acronyms and len(w) > 1 and w.isupper() else w.lower() for w in words)


def spaced(text: str) -> str:
    return " ".join(text.replace("_", " ").split())


def _read_date(text: str) -> datetime.date | None:
    match = _DATE.fullmatch(text)
    try:
        return datetime.date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


def _unit(raw: str) -> str:
    """DBpedia puts the plural last: `kilometrePerSeconds` is `kilometres per second`."""
    return re.sub(r"^(.*[^s]) per (.*)s$", r"\1s per \2", predicate_words(raw) if raw.isalpha() else raw)
