"""The ways a run ends early. Each message is one line that names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class GlossweaveError(Exception):
    exit_code = 1


class InputError(GlossweaveError, ValueError):
    """Bad usage or input."""

    exit_code = 2


class Stopped(GlossweaveError):
    """The run cannot go on for now (key, quota, budget, outage). Running it again resumes it."""

    exit_code = 4


class Interrupted(Stopped):
    exit_code = 130


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put the file's name before an input error. Formats know the line of a fault, but not the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}" if file else str(error)) from None
