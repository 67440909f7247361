"""Users' templates: one sentence for each predicate, with `<s>` and `<o>` for its subject and object."""

import re
from collections.abc import Mapping

from workbench.errors import WorkbenchError

# The long names are those of the published method's template files.
_SLOT = re.compile(r"<(s|o|subject|object)>", re.IGNORECASE)


def check_template(template: str) -> None:
    """Raise a `WorkbenchError` unless the template can state a fact."""
    if not isinstance(template, str):
        raise WorkbenchError(f"A template is one sentence, such as '<s> plays <o>.', not {template!r}.")
    if unknown := re.search(r"<\s*\w+\s*>", _SLOT.sub("", template)):
        raise WorkbenchError(f"The template {template!r} has {unknown[0]}; only <s> and <o> are filled in.")
    missing = {"s", "o"} - {slot[0].lower() for slot in _SLOT.findall(template)}
    if missing:
        names = " and ".join(f"<{slot}>" for slot in sorted(missing, reverse=True))
        raise WorkbenchError(f"The template {template!r} lacks {names}. An example: '<s> plays <o>.'")


def fill(template: str, subject: str, object_: str) -> str:
    sentence = _SLOT.sub(lambda slot: subject if slot[1][0] in "sS" else object_, template.strip())
    sentence = re.sub(r"(?<!\.)\.\.$", ".", sentence)
    return sentence if sentence.endswith((".", "!", "?", "。")) else f"{sentence}."


def checked(templates: Mapping[str, str] | None) -> dict[str, str]:
    for template in (templates or {}).values():
        check_template(template)
    return dict(templates or {})
