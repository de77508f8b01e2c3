"""The exceptions and the warning that stand for the program's messages."""

from typing import Any


class Error(Exception):
    """An input could not be used. `result` holds what the other inputs gave, or None."""

    __module__ = "analyzer"
    result: Any = None


class UsageError(Error, ValueError):
    """An option, a report's name or an SQL statement is wrong."""

    __module__ = "analyzer"


class GateFailed(Error):
    """`fail_on` met a finding or a slowdown. `result` holds the whole result."""

    __module__ = "analyzer"


class InputWarning(UserWarning):
    """An input is damaged or incomplete, or a part of it was left out."""

    __module__ = "analyzer"
