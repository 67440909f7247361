"""What the workbench raises and warns about."""


class WorkbenchError(Exception):
    """Bad input or an impossible request. The message names the cause and, where it can, the fix."""


class WorkbenchWarning(UserWarning):
    """A doubt about a result that was still produced."""


class AlignmentWarning(WorkbenchWarning):
    """A system's outputs do not seem to belong to the inputs they were paired with."""


class CoverageWarning(WorkbenchWarning):
    """A result leaves out inputs that lack an output, a reference or facts."""
