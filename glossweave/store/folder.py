"""The other files of the work folder: each job's checkpoints, and guards against running twice at once."""

from collections.abc import Iterable
from pathlib import Path

from filelock import AsyncFileLock


def checkpoint_file(folder: Path, job: str) -> Path:
    return folder / f"checkpoints-{job}.sqlite"


def remove_checkpoints(folder: Path, jobs: Iterable[str]) -> None:
    for job in jobs:
        for suffix in ("-wal", "-shm", ""):
            Path(f"{checkpoint_file(folder, job)}{suffix}").unlink(missing_ok=True)


def guard(folder: Path, name: str) -> AsyncFileLock:
    """A second run waits, and then finds the work done."""
    return AsyncFileLock(folder / f"{name}.guard")


def remove_job_files(folder: Path, jobs: Iterable[str]) -> None:
    for job in jobs:
        remove_checkpoints(folder, [job])
        (folder / f"{job}.guard").unlink(missing_ok=True)
