"""What the workbench raises and warns about."""

from collections.abc import Iterable
from difflib import get_close_matches


class WorkbenchError(Exception):
    """Bad input or an impossible request. The message names the cause and, where it can, the fix."""


class WorkbenchWarning(UserWarning):
    """A doubt about a result that was still produced."""


class AlignmentWarning(WorkbenchWarning):
    """A system's outputs do not seem to belong to the inputs they were paired with."""


class CoverageWarning(WorkbenchWarning):
    """A result leaves out inputs that lack an output, a reference or facts."""


def unknown(kind: str, name: object, known: Iterable[object]) -> WorkbenchError:
    """The error for a name that does not exist, with the nearest ones that do."""
    names = [str(each) for each in known]
    if not names:
        return WorkbenchError(f"There is no {kind} '{name}': none has been added yet.")
    if len(names) <= 20:
        return WorkbenchError(f"There is no {kind} '{name}'. Choose from: {', '.join(names)}.")
    nearest = get_close_matches(str(name), names[:5000], n=5) or names[:5]
    return WorkbenchError(
        f"There is no {kind} '{name}'. There are {len(names)}, such as: {', '.join(nearest)}."
    )
