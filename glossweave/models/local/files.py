"""Where the model's files come from, and the cache that holds them once converted."""

import hashlib
import tempfile
from pathlib import Path

from filelock import FileLock
from huggingface_hub import hf_hub_download
from platformdirs import user_cache_path
from safetensors import SafetensorError

from glossweave.errors import InputError, Stopped

MODEL = "google-t5/t5-small"
PUBLISHED_FILES = ("config.json", "spiece.model", "model.safetensors")


def converted_model(folder: Path | None) -> Path:
    """A folder that CTranslate2 can load: `folder` itself, or the cached conversion of it or of `MODEL`."""
    if folder and all((folder / name).is_file() for name in ("model.bin", "spiece.model")):
        return folder
    cached = user_cache_path("glossweave") / "models" / (_fingerprint(folder) if folder else "t5-small")
    if cached.is_dir():
        return cached
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.with_suffix(".lock")):
            if not cached.is_dir():
                _convert_atomically(folder or _download(), cached)
    except OSError as error:
        raise Stopped(f"cannot store the local model in {cached.parent}: {cause(error)}") from error
    return cached


def cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _fingerprint(folder: Path) -> str:
    if missing := [name for name in PUBLISHED_FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder} is not a copy of {MODEL}: it lacks {', '.join(missing)}")
    states = [(folder / name).stat() for name in PUBLISHED_FILES]
    identity = (str(folder.resolve()), [(state.st_size, state.st_mtime_ns) for state in states])
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def _download() -> Path:
    try:
        paths = [hf_hub_download(MODEL, name) for name in PUBLISHED_FILES]
    except Exception as error:  # the hub's client lets through those of several transports
        raise Stopped(
            f"cannot download {MODEL} ({cause(error)}): try again, or set local_model_dir to a copy of it"
        ) from error
    return Path(paths[0]).parent


def _convert_atomically(published: Path, cached: Path) -> None:
    from glossweave.models.local.convert import convert

    with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
        converted = Path(scratch, "model")
        converted.mkdir()
        try:
            convert(published, converted)
        except (KeyError, ValueError, RuntimeError, SafetensorError) as error:
            raise InputError(f"{published} is not a sound copy of {MODEL}: {cause(error)}") from error
        converted.rename(cached)
