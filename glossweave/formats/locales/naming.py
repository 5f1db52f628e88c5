"""Where each platform looks for a translation, and how it spells the language there."""

import re
from pathlib import PurePath

from babel import localedata

from glossweave.formats.locales.tags import language_of
from glossweave.text.languages import Language

_TAG = r"(?:[a-z]{2}|fil)(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?(?:@latin)?"
ANDROID_FOLDER = re.compile(
    r"values((?:-m[cn]c\d+)*)(?:-(b\+[^-]+|(?!car|hdr)[a-z]{2,3}(?:-r[A-Z]{2})?)(?=-|$))?(-.*)?"
)
_ANDROID_CODES = {"he": "iw", "id": "in", "yi": "ji"}
_CHINESE_REGIONS = {"zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}


def android(path: PurePath, language: Language) -> PurePath:
    """res/values/strings.xml becomes res/values-pt-rBR/strings.xml."""
    qualifier, folder = android_tag(language), ANDROID_FOLDER.fullmatch(path.parent.name)
    if not folder:
        return path.parent / f"values-{qualifier}" / path.name
    return path.parent.with_name(f"values{folder[1]}-{qualifier}{folder[3] or ''}") / path.name


def android_tag(language: Language) -> str:
    base, *rest = _CHINESE_REGIONS.get(language.tag, language.tag).split("-")
    base = _ANDROID_CODES.get(base, base)
    if all(re.fullmatch("[A-Z]{2}", part) for part in rest):
        return "-r".join([base, *rest])
    return "+".join(["b", base, *rest])


def apple(path: PurePath, language: Language) -> PurePath:
    """en.lproj/Localizable.strings becomes pt-BR.lproj/Localizable.strings."""
    above = path.parent.parent if path.parent.suffix == ".lproj" else path.parent
    return above / f"{apple_tag(language)}.lproj" / path.name


def apple_tag(language: Language) -> str:
    return f"zh-{language.script}" if language.tag in ("zh", "zh-CN", "zh-TW") else language.tag


def java(path: PurePath, language: Language) -> PurePath:
    """messages.properties becomes messages_pt_BR.properties."""
    return _with_suffix(path, "_", posix_tag(language))


def qt(path: PurePath, language: Language) -> PurePath:
    """app_en.ts becomes app_pt_BR.ts, and en.ts becomes pt_BR.ts."""
    return _renamed(path, "_", posix_tag(language))


def gettext(path: PurePath, language: Language) -> PurePath:
    """en/LC_MESSAGES/app.po becomes pt_BR/LC_MESSAGES/app.po, and app.pot becomes app.pt-BR.po."""
    if named_language(path) == language:
        return path.with_suffix(".po")
    if path.parent.name == "LC_MESSAGES":
        return path.parent.parent.parent / gettext_tag(language) / "LC_MESSAGES" / f"{path.stem}.po"
    return _renamed(path, ".", language.tag).with_suffix(".po")


def gettext_tag(language: Language) -> str:
    return "sr@latin" if language.tag == "sr-Latn" else posix_tag(language)


def posix_tag(language: Language) -> str:
    return _CHINESE_REGIONS.get(language.tag, language.tag).replace("-", "_")


def dotnet(path: PurePath, language: Language) -> PurePath:
    """Strings.resx becomes Strings.pt-BR.resx. A .resw file lies in a folder for its language."""
    if path.suffix.lower() == ".resw":
        return in_folder(path, language)
    return _with_suffix(path, ".", language.tag)


def in_folder(path: PurePath, language: Language) -> PurePath:
    """locales/en-US/app/main.ftl becomes locales/pt-BR/app/main.ftl."""
    if _language(path.stem):
        return path.with_stem(language.tag)
    index = _folder(path)
    if index is None:
        return path.parent / language.tag / path.name
    return type(path)(*path.parts[:index], language.tag, *path.parts[index + 1 :])


def named_language(path: PurePath) -> Language | None:
    """The language that the path of a platform's file names. It tells a translation from its source."""
    suffix = path.suffix.lower()
    if suffix == ".xml":
        folder = ANDROID_FOLDER.fullmatch(path.parent.name)
        return spelled_language(folder[2] or "") if folder else None
    if path.parent.suffix == ".lproj":
        return language_of(path.parent.stem)
    if path.parent.name == "LC_MESSAGES":
        return spelled_language(path.parent.parent.name)
    if suffix in (".ftl", ".resw"):
        index = _folder(path)
        return _language(path.stem if index is None else path.parts[index])
    signs = {".properties": "_", ".resx": ".", ".ts": "_.-", ".po": "_.-"}.get(suffix, "")
    tags = [*[path.stem] * (suffix in (".ts", ".po")), *(_suffix(path, sign) for sign in signs)]
    return next(filter(None, map(_language, tags)), None)


def spelled_language(spelling: str) -> Language | None:
    """The language of a tag in any platform's spelling."""
    return language_of(re.sub(r"\+|-r(?=[A-Z]{2}$)", "-", spelling.removeprefix("b+")))


def _folder(path: PurePath) -> int | None:
    """Which of its folders is named for a language: the nearest in English, or else the nearest."""
    named = {index: found for index, part in enumerate(path.parts[:-1]) if (found := _language(part))}
    english = [index for index, found in named.items() if found.base == "en"]
    return max(english or named, default=None)


def _renamed(path: PurePath, usual_sign: str, tag: str) -> PurePath:
    if _language(path.stem):
        return path.with_stem(tag)
    return _with_suffix(path, next((sign for sign in "_.-" if _suffix(path, sign)), usual_sign), tag)


def _with_suffix(path: PurePath, sign: str, tag: str) -> PurePath:
    old = _suffix(path, sign)
    return path.with_stem((path.stem.removesuffix(sign + old) if old else path.stem) + sign + tag)


def _suffix(path: PurePath, sign: str) -> str:
    found = re.search(rf"{re.escape(sign)}({_TAG})$", path.stem)
    return found[1] if found and _language(found[1]) else ""


def _language(name: str) -> Language | None:
    """`ui` and `js` are no languages, and `io` is none that programs are translated into."""
    found = language_of(name) if re.fullmatch(_TAG, name) else None
    return found if found and localedata.exists(found.base) and found.base != "io" else None
