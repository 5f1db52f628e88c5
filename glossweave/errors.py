"""The ways a job ends early. Each message is one line that names the cause."""


class GlossweaveError(Exception):
    exit_code = 1


class InputError(GlossweaveError, ValueError):
    """Bad usage or input."""

    exit_code = 2


class Stopped(GlossweaveError):
    """The job cannot go on for now (key, quota, budget, outage). Running it again resumes it."""

    exit_code = 4


class Interrupted(Stopped):
    exit_code = 130
