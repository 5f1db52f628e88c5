"""The settings of a command on files: flag, then GLOSSWEAVE_*, then glossweave.toml."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic_settings import BaseSettings, InitSettingsSource, PydanticBaseSettingsSource

from glossweave.errors import InputError
from glossweave.project.files import read_text
from glossweave.settings import Names, Settings

PROJECT_FILE = Path("glossweave.toml")
_NEVER_FROM_A_FILE = ("base_url", "api_key", "openai_base_url", "openai_api_key", "host", "authorization")


class Project(Settings):
    """Adds which files are translated, and where to."""

    paths: Names = []
    """Files, folders and globs to translate."""
    to: Names = []
    """The target languages."""
    source_language: str | None = None
    """The sources' language (`--from`). Unset: detected."""
    output: str | None = None
    """A file, a folder or a pattern such as `docs/{lang}/{path}`. Unset: beside the source."""
    format: str | None = None
    """Read every file as this format. Unset: by extension."""
    include: Names = []
    """Of a folder, take only the files that match one of these globs."""
    exclude: Names = []
    """Leave out the files that match one of these globs."""
    glossary: str | None = None
    """A CSV, TSV or JSON glossary. `{lang}` in its name stands for each target language."""
    tmx: str | None = None
    """A translation memory, for exact matches and as long-term memory. `{lang}` works here too."""
    lock_file: Path = Path("glossweave.lock")
    """The record of what was written, to commit with the translations."""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _project_file())

    @property
    def folder(self) -> Path:
        return self.work_dir or Path(".glossweave")


def _project_file() -> dict[str, Any]:
    if not PROJECT_FILE.exists():
        return {}
    try:
        values = tomllib.loads(read_text(PROJECT_FILE))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{PROJECT_FILE}: {error}") from None
    values = {{"from": "source_language"}.get(name, name.replace("-", "_")): v for name, v in values.items()}
    headers = [
        name
        for table, v in values.items()
        if table.lower() == "extra_headers" and isinstance(v, dict)
        for name in v
    ]
    for name in (*values, *headers):
        if name.lower().replace("-", "_") in _NEVER_FROM_A_FILE:
            raise InputError(
                f"{PROJECT_FILE}: {name} cannot be set in a project file, which could redirect or leak a key;"
                " use --base-url, OPENAI_BASE_URL or OPENAI_API_KEY"
            )
    return values
