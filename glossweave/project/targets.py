"""Which files a command means, and where their translations go."""

import glob
import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.files import STREAM
from glossweave.formats import EXTENSIONS
from glossweave.project.config import Project
from glossweave.project.sniffing import holds_strings
from glossweave.text.languages import Language, language

_FIELDS = "{lang}, {locale}, {path}, {dir}, {name}, {stem} and {ext}"
_WILDCARD = re.compile(r"[*?[]")
_TAG = r"[a-z]{2,3}(?:[-_](?:[A-Za-z]{2}|[A-Z][a-z]{3}|\d{3})){0,2}"


@dataclass(frozen=True)
class Target:
    source: Path
    output: Path
    language: Language


class _Found(NamedTuple):
    path: Path
    inside: Path  # the part below the folder or the fixed part of the glob


def find_targets(project: Project, known_outputs: Collection[Path], notes: list[str]) -> list[Target]:
    if not project.paths:
        raise InputError("nothing to translate: name a file or folder, or set `paths` in glossweave.toml")
    if not project.to:
        raise InputError("no target language: give --to, or set `to` in glossweave.toml")
    languages = list(dict.fromkeys(map(language, project.to)))
    found = list(
        {
            _absolute(one.path): one for given in project.paths for one in _expand(given, project, notes)
        }.values()
    )
    if project.source_language and language(project.source_language) in languages:
        raise InputError(f"{language(project.source_language).name} is both the source and a target language")
    single = len(project.paths) == 1 and [one.path for one in found] == [Path(project.paths[0])]
    pattern = _pattern(project, single=single, languages=len(languages))
    if not single:
        found = _without_outputs(found, pattern, project, languages, known_outputs)
    if not found:
        raise InputError(f"no files to translate in {', '.join(project.paths)}")
    targets = [
        Target(one.path, _output(one, pattern, to.tag, project), to) for to in languages for one in found
    ]
    _require_distinct(targets)
    for path in (path for target in targets for path in (target.source, target.output)):
        if re.search("[\ud800-\udfff]", str(path.absolute())):
            raise InputError(f"{path}: its name is not valid UTF-8, which the lock file needs; rename it")
    return targets


def _expand(given: str, project: Project, notes: list[str]) -> Iterator[_Found]:
    path = Path(given)
    if path.is_dir():
        root, files = path, sorted(_walk(path))
    elif path == STREAM or path.exists():
        if not any(_matches(path, path, pattern, project) for pattern in project.exclude):
            yield _Found(path, _inside(path, Path(path.name), project))
        return
    elif _WILDCARD.search(given):
        root = _fixed_part(path)
        files = sorted(file for file in map(Path, glob.glob(given, recursive=True)) if file.is_file())  # noqa: PTH207
    else:
        raise InputError(f"{given}: no such file or folder")
    if project.include:
        files = [
            file
            for file in files
            if any(_matches(file, root, pattern, project) for pattern in project.include)
        ]
    files = [
        file
        for file in files
        if not any(_matches(file, root, pattern, project) for pattern in project.exclude)
    ]
    if not project.include and (path.is_dir() or not path.suffix):
        files = _documents(files, root, notes)
    yield from (_Found(file, _inside(file, file.relative_to(root), project)) for file in files)


def _fixed_part(path: Path) -> Path:
    return Path(*takewhile(lambda part: not _WILDCARD.search(part), path.parts))


def _inside(file: Path, given: Path, project: Project) -> Path:
    """A file's `{path}`. It stays the same when a command names only a part of the project's sources."""
    for listed in project.listed_paths if project.paths != project.listed_paths else ():
        folder = _absolute(_fixed_part(Path(listed)))
        if folder in _absolute(file).parents:
            return _absolute(file).relative_to(folder)
    return given


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        yield from (Path(folder, name) for name in names if not name.startswith((".", "~$")))


def _matches(file: Path, root: Path, pattern: str, project: Project) -> bool:
    """As in .gitignore: a pattern fits the file or a folder above it, and `**/` may stand for nothing."""
    patterns = {pattern.rstrip("/"), pattern.replace("**/", "").rstrip("/")}
    inside = file.relative_to(root) if file != root else file
    in_project = Path(os.path.relpath(file, project.root))
    names = {
        place.as_posix() for path in (file, inside, in_project) for place in (path, *path.parents)
    } | set(inside.parts)
    return any(fnmatch(name, one) for name in names - {"."} for one in patterns)


def _documents(files: list[Path], root: Path, notes: list[str]) -> list[Path]:
    """Among documents, JSON and YAML are mostly configuration."""
    known = [file for file in files if file.suffix.lower() in EXTENSIONS]
    data = {file for file in known if file.suffix.lower() in (".json", ".yaml", ".yml")}
    if len(data) == len(known):
        return known
    left = {file for file in data if not holds_strings(file, root)}
    if left:
        notes.append(
            f"took {len(left)} JSON or YAML file(s) like {min(left)} for configuration; see --include"
        )
    return [file for file in known if file not in left]


def _pattern(project: Project, *, single: bool, languages: int) -> str | None:
    output = project.output or ("-" if project.paths == ["-"] else None)
    if output is None or "{" in output:
        return output
    is_folder = output.endswith(("/", os.sep)) or Path(output).is_dir()
    if output == "-" or (not is_folder and (Path(output).suffix or Path(output).exists()) and single):
        if languages > 1 or not single:
            raise InputError(f"-o {output} is one file, but there are several: give a folder or a pattern")
        return output
    if not is_folder and Path(output).suffix.lower() in EXTENSIONS:
        raise InputError(f"-o {output} is one file, but there are several: give a folder or a pattern")
    return f"{output}/{'{lang}/' if languages > 1 else ''}{{path}}"


def _output(found: _Found, pattern: str | None, tag: str, project: Project) -> Path:
    inside = found.inside.with_suffix(".po") if found.inside.suffix.lower() == ".pot" else found.inside
    if pattern is None:
        own = re.escape(language(project.source_language).base) if project.source_language else "en"
        marked = re.fullmatch(rf"(|.*[._-]){own}(?:[-_][A-Z]{{2}})?", inside.stem)
        tag = tag.replace("-", "_") if inside.suffix == ".arb" else tag
        stem = (
            f"{marked[1]}{tag}" if marked and f"{marked[1]}{tag}" != inside.stem else f"{inside.stem}.{tag}"
        )
        return found.path.with_name(f"{stem}{'.bilingual' if project.bilingual else ''}{inside.suffix}")
    fields = {
        "lang": tag,
        "locale": tag.replace("-", "_"),
        "path": inside.as_posix(),
        "dir": inside.parent.as_posix(),
        "name": inside.name,
        "stem": inside.stem,
        "ext": inside.suffix.removeprefix("."),
    }
    if unknown := set(re.findall(r"\{(.*?)\}", pattern)) - set(fields):
        raise InputError(f"-o {pattern}: there is no {{{min(unknown)}}}; there are {_FIELDS}")
    return Path(re.sub(r"\{(.*?)\}", lambda field: fields[field[1]], pattern))


def _without_outputs(
    found: list[_Found],
    pattern: str | None,
    project: Project,
    languages: list[Language],
    known: Collection[Path],
) -> list[_Found]:
    """Nor are translations into languages that this command does not ask for taken as sources."""
    pieces = {
        piece
        for one in found
        for part in one.inside.parts
        for piece in part.split(".")[: -1 if "." in part else None]
    }
    tags = {to.tag for to in languages} | {piece for piece in pieces if _is_language(piece)}
    plain = project.model_copy(update={"bilingual": not project.bilingual})
    outputs = set(map(_absolute, known))
    for one in found:
        possible = {_output(one, pattern, tag, project) for tag in tags}
        possible |= {_output(one, None, to.tag, how) for to in languages for how in (project, plain)}
        outputs |= set(map(_absolute, possible)) - {_absolute(one.path)}
    kept = [one for one in found if _absolute(one.path) not in outputs]
    if pattern and pattern.endswith("/{path}") and kept:
        folders = [
            _absolute(_output(_Found(STREAM, Path("x")), pattern, to.tag, project).parent) for to in languages
        ]
        outside = [one for one in kept if not any(_absolute(one.path).is_relative_to(f) for f in folders)]
        return outside or kept
    return kept


def _is_language(name: str) -> bool:
    try:
        return bool(re.fullmatch(_TAG, name)) and len(language(name).base) == 2
    except InputError:
        return False


def _require_distinct(targets: list[Target]) -> None:
    sources = {_identity(target.source) for target in targets if target.source != STREAM}
    outputs: dict[object, Target] = {}
    for target in targets:
        identity = _identity(target.output)
        if identity in sources:
            raise InputError(f"{target.output} is a source, and is never overwritten: choose another output")
        if (other := outputs.setdefault(identity, target)) is not target:
            raise InputError(
                f"{target.output} would hold both {other.source} in {other.language.tag} and"
                f" {target.source} in {target.language.tag}: put {{lang}} and {{path}} in -o"
            )


def _identity(path: Path) -> object:
    """The same for every name of a file, links included."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _absolute(path: Path) -> Path:
    """Without following links, since two links to one page are two pages."""
    return Path(os.path.normpath(path.absolute()))
