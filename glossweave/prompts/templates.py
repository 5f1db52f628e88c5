"""The templates of the prompts: ours, and those that a user puts in their place."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from jinja2 import (
    ChoiceLoader,
    DictLoader,
    Environment,
    PackageLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateError,
    TemplateSyntaxError,
)
from jinja2.sandbox import SandboxedEnvironment

from glossweave.errors import InputError
from glossweave.files import read_text

_OURS = PackageLoader(__package__, ".")


def read_templates(folder: Path | None) -> dict[str, str]:
    """A user's templates by file name. A name that no step has, or broken syntax, is refused."""
    if folder is None:
        return {}
    known = [name for name in _OURS.list_templates() if name.endswith(".jinja")]
    templates = {file.name: read_text(file) for file in sorted(folder.glob("*.jinja"))}
    if not templates:
        raise InputError(f"prompts_dir: {folder} holds no templates; they are named {', '.join(known)}")
    for name, text in templates.items():
        if name not in known:
            raise InputError(f"{folder / name}: no step has this template; they are {', '.join(known)}")
        try:
            Environment().parse(text)
        except TemplateSyntaxError as error:
            raise InputError(f"{folder / name}: line {error.lineno}: {error.message}") from None
    return templates


def render(step: str, own: Mapping[str, str], **facts: object) -> str:
    try:
        return _environment(tuple(own.items())).get_template(f"{step}.jinja").render(**facts).strip()
    except TemplateError as error:
        raise InputError(f"the template {step}.jinja failed: {error}") from None


@lru_cache(maxsize=16)
def _environment(own: tuple[tuple[str, str], ...]) -> Environment:
    """It is a sandbox, since a cloned project may bring templates of its own."""
    loader = ChoiceLoader([DictLoader(dict(own)), _OURS, PrefixLoader({"default": _OURS})])
    return SandboxedEnvironment(loader=loader, undefined=StrictUndefined, trim_blocks=True, auto_reload=False)
