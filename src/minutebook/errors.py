"""Faults that a person can mend. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class MinutebookError(Exception):
    """Shown as it is, with no traceback."""


class InputError(MinutebookError):
    """A file, request or setting is at fault."""


class ModelError(MinutebookError):
    """A model cannot be downloaded, converted or loaded."""


class NotFoundError(MinutebookError):
    """The thing asked for is not in this meeting."""


class ConflictError(MinutebookError):
    """Someone else got there first."""


class TooLargeError(InputError):
    """Input is past a stated limit."""


class StoppedError(MinutebookError):
    """A sitting that has been stopped cannot go on."""


def describe(error: ValidationError) -> str:
    """The first fault and where it is, without the value, which may be a secret or a speech."""
    fault = error.errors()[0]
    place = ".".join(str(step) for step in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause


def cause_of(error: BaseException | None) -> str:
    """The first line of a library's error, or its kind if it has no message."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Puts the file's name before the cause of a fault in reading it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
