"""A message is one value of a locale file. It has several forms when it holds a choice."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from glossweave.errors import InputError
from glossweave.formats.locales import choice_format, icu, placeholders, plurals
from glossweave.formats.locales.forms import Count, Form
from glossweave.formats.locales.placeholders import ICU_CHOICE, Piece, Syntax, Token
from glossweave.formats.locales.plurals import Case
from glossweave.text.languages import Language

# The text of the form with that name, given a function that may rewrite the markup of its placeholders.
WriteForm = Callable[[str, Callable[[str], str]], str]

NOT_PROSE = re.compile(
    r"#[0-9a-fA-F]{3,8}|[a-z]{2}[-_][A-Z]{2}|[/#][a-z][\w/.#?=&-]*|[a-z\d]+(?:_[a-z\d]+)+"
    r"|[\w-]+\.(?:png|jpe?g|gif|svg|webp|ico|pdf|html?|css|js|json|mp[34])"
)
_TYPED_ARGUMENT = re.compile(rf"{ICU_CHOICE}|(?<!\{{)\{{\s*\w+\s*,\s*(?:number|date|time)\b")
_DOUBLED_APOSTROPHE = re.compile(r"''\{\w+\}''|[^\W\d]''(?:[^\W\d]|\{\w)")
_DATE_PATTERN = re.compile(
    r"(?=.*(?:YY|yy|MM|DD|dd|HH|mm))"
    rf"(?:(?:{'|'.join(f'{letter}++' for letter in 'YyMDdEHhmsaA')})(?![a-zA-Z])|[-/.,: ])++"
    # PHP's, such as F j, Y
    r"|(?=.*(?:[jdY].*[FMmn]|[FMmn].*[jdY]|[gGhH]:i))"
    r"(?:(?:jS|[dDjlFmMnYyaAgGhHisT])(?![a-zA-Z])|\\\w|[-/.,:@ ])++"
)
_COUNT_NAME = re.compile(r"(?i)(?<![a-z])(?:count|counter|n|num|number|limit)(?![a-z])")
_LONGEST_PATTERN = 60
_INTERVAL = re.compile(r"\s*(?:\{[\d, ]+\}|[\[\]][-+\d*Inf ]+,[-+\d*Inf ]+[\[\]])")


@dataclass(frozen=True)
class Message:
    value: str
    forms: Sequence[Form]
    join: Callable[[WriteForm], str]
    faithful: bool = True  # the value says what its forms say, so it can stay when they do
    warning: str = ""  # about what stays untranslated in it


def file_syntax(values: Sequence[str]) -> Syntax:
    """Files do not say which library reads them, but their messages show it."""
    if any(_TYPED_ARGUMENT.search(value) for value in values):
        return Syntax(braces="quoted")
    if not placeholders.has_arguments(values):
        return Syntax(pipes=True)
    if has_icu_escapes(values):
        return Syntax(braces="quoted")
    return Syntax(
        "wide", "plain" if any(re.search(r"'\{(?!')", value) for value in values) else "unknown", pipes=True
    )


def has_icu_escapes(values: Sequence[str]) -> bool:
    return any(_DOUBLED_APOSTROPHE.search(value) for value in values)


def message(value: str, syntax: Syntax, target: Language, strict: bool = True) -> Message:
    """Unless `strict`, a malformed choice is read as text."""
    syntax = syntax.fitted(value)
    try:
        if syntax.braces != "doubled" and re.search(ICU_CHOICE, value):
            return _icu(value, syntax, target)
        if syntax.apostrophes == "java" and choice_format.CHOICE.search(value):
            choices = choice_format.Expansion(value, syntax)
            return Message(value, choices.forms, lambda write: choices.text(lambda name: write(name, str)))
    except InputError:
        if strict:
            raise
    pieces = placeholders.read(value, syntax)
    piped = _piped(value, pieces, syntax, target) if syntax.pipes and "|" in value else None
    return piped or _simple(value, Form(pieces, syntax))


def plural_messages(
    values: Mapping[str, str], cases: Sequence[Case], syntax: Syntax, default_count: str = ""
) -> dict[str, Message]:
    """A message for each of the target's cases, from the source's wording for each of its own."""
    fitted = {name: syntax.fitted(value) for name, value in values.items()}
    pieces = {name: placeholders.read(value, fitted[name]) for name, value in values.items()}
    forms = _plural_forms(pieces, cases, syntax, default_count)
    return {
        form.name: _simple(values[source], replace(form, syntax=fitted[source])) for source, form in forms
    }


def locked(value: str) -> Message:
    """A string that is no prose, such as a colour."""
    return _simple(value, Form([Token(value)], Syntax()))


def setting(value: str, target: Language) -> Message | None:
    """The target's message, if the value is a text direction or a date pattern."""
    if value in ("ltr", "rtl"):
        return locked("rtl" if target.right_to_left else "ltr")
    if len(value) < _LONGEST_PATTERN and _DATE_PATTERN.fullmatch(value):
        return replace(locked(value), warning=f"the date pattern {value} is the source's")
    return None


def not_prose(value: str, target: Language) -> Message | None:
    """The target's message, if the value is a setting, a colour, an id or a file name."""
    return setting(value, target) or (locked(value) if NOT_PROSE.fullmatch(value) else None)


def finished_messages(values: Mapping[str, str], syntax: Syntax) -> dict[str, Message]:
    """The plural slots of a target file, as they are."""
    fitted = {name: syntax.fitted(value) for name, value in values.items() if value}
    return {
        name: _simple(values[name], Form(placeholders.read(values[name], own), own, name))
        for name, own in fitted.items()
    }


def is_count(piece: Piece) -> bool:
    if isinstance(piece, str) or not piece.variable or piece.markup.startswith(("$t(", "@")):
        return False
    return bool(_COUNT_NAME.search(re.split("[,|]", piece.markup)[0]))


def are_inflected(one: str, other: str) -> bool:
    """Whether a word of the one text stands in the other with an ending, as an English plural does."""
    first, second = (set(re.findall(r"[^\W\d]{3,}", text.lower())) for text in (one, other))
    stems = {word[:-cut] for word in second - first for cut in (1, 2, 3) if len(word) - cut > 1}
    return ("person" in first and "people" in second) or any(
        word in stems or (word[-1] == "y" and f"{word[:-1]}ies" in second) for word in first - second
    )


def _simple(value: str, form: Form) -> Message:
    return Message(value, [form], lambda write: write(form.name, str))


def _plural_forms(
    pieces: Mapping[str, Sequence[Piece]], cases: Sequence[Case], syntax: Syntax, default_count: str = ""
) -> list[tuple[str, Form]]:
    """Each with the name of the source's case that it comes from."""
    variables = {
        name: [p for p in own if isinstance(p, Token) and p.variable] for name, own in pieces.items()
    }
    general = variables.get("other", list(variables.values())[-1])
    count = _count(general, variables.get("one", general), default_count)
    # printf takes its values by position, so it can do without only the last, and Python's not even that.
    by_position = count and re.match(r"%[-+#0' ]*[\d.$]*[a-zA-Z]{1,3}$|\{\}", count.markup)
    needed = bool(by_position and syntax.printf and not (syntax.numbered and len(general) == 1))
    needed |= bool(by_position and len(general) > 1)

    def marked(piece: Piece) -> Piece:
        same = count and isinstance(piece, Token) and piece.markup == count.markup
        return count if count and same else piece

    forms = []
    for case in cases:
        codes = {name: [token.markup for token in own] for name, own in variables.items()}
        source = plurals.source_case(Case(case.name) if needed else case, codes)
        counts = [Count(count, case.single and not needed)] if count else []
        forms.append((source, Form([*map(marked, pieces[source])], syntax, case.name, case.example, counts)))
    return forms


def _count(general: Sequence[Token], singular: Sequence[Token], default: str) -> Token | None:
    named = [token for token in general if is_count(token)]
    if default:
        named = [token for token in named if "count" in token.markup.lower()] or [
            Token(default, variable=True)
        ]
    only_plural = [token for token in general if token not in singular]
    numeric = [token for token in general if re.fullmatch(r"%.*[diu]", token.markup)]
    found = named or only_plural or (numeric if len(numeric) == 1 else [])
    return found[0]._replace(counts="count") if found else None


def _icu(value: str, syntax: Syntax, target: Language) -> Message:
    inner = value.strip()
    before, after = value[: len(value) - len(value.lstrip())], value[len(value.rstrip()) :]
    expansion = icu.Expansion(icu.parse(inner, syntax), syntax, target)

    def text(node: icu.Sentence | icu.Branching, write: WriteForm) -> str:
        if isinstance(node, icu.Branching):
            branches = "".join(f" {case} {{{text(branch, write)}}}" for case, branch in node.branches.items())
            return f"{node.head}{branches}}}"
        return write(
            node.form.name, lambda code: text(node.inner[code], write) if code in node.inner else code
        )

    return Message(
        value, expansion.forms, lambda write: before + text(expansion.root, write) + after, expansion.faithful
    )


def _piped(value: str, pieces: Sequence[Piece], syntax: Syntax, target: Language) -> Message | None:
    """Plurals as Symfony, Laravel and Vue write them: `one apple|{count} apples`."""
    texts = value.split("|")
    in_code = any(isinstance(p, Token) and "|" in p.markup and p.markup[0] not in "`<" for p in pieces)
    if in_code or len(texts) > len(plurals.CATEGORIES) or not all(map(str.strip, texts)):
        return None
    intervals = [found[0] if (found := _INTERVAL.match(text)) else "" for text in texts]
    ranged = all(intervals) and any("," in interval for interval in intervals)
    intervals = intervals if ranged else [""] * len(texts)
    parts = [
        placeholders.read(text[len(start) :], syntax) for text, start in zip(texts, intervals, strict=True)
    ]
    if not ranged and not _are_plurals(parts):
        return None
    syntax = replace(syntax, wide=syntax.wide + "|")
    slots = plurals.everyday_slots(target)
    if ranged or " | " in value or len(texts) not in (2, len(slots)):
        # The message itself, or for Vue the number of its parts, says when each is used.
        usual = {2: ["one", "other"], 3: ["zero", "one", "other"]}.get(len(texts), [])
        names = [interval.strip() for interval in intervals] if ranged else usual
        names = names if len(set(names)) == len(texts) else [str(index) for index in range(len(texts))]
        numbers = {"zero": (0,), "one": (1,), "other": (2, 5)}
        cases = [Case(name, numbers.get(name, ())) for name in names]
        forms = [Form(part, syntax, case.name, case.example) for case, part in zip(cases, parts, strict=True)]
        faithful = True
    else:
        names = [slot.name for slot in slots] if len(texts) > 2 else ["one", "other"]
        sources = _plural_forms(dict(zip(names, parts, strict=True)), slots, syntax)
        forms, intervals = [form for _, form in sources], [""] * len(slots)
        faithful = [source for source, _ in sources] == names

    def join(write: WriteForm) -> str:
        return "|".join(start + write(form.name, str) for start, form in zip(intervals, forms, strict=True))

    return Message(value, forms, join, faithful)


def _are_plurals(parts: Sequence[Sequence[Piece]]) -> bool:
    """A pipe also sets a page's title apart from the name of the site."""
    counted = [any(map(is_count, part)) for part in parts]
    prose = [" ".join(piece for piece in part if isinstance(piece, str)).lower() for part in parts]
    words = [re.findall(r"\w+", text) for text in prose[-2:]]
    variables = {frozenset(p for p in part if isinstance(p, Token) and p.variable) for part in parts}
    if all(counted[-2:]) or (len(variables) == 1 and all(variables) and all(words)):
        return True
    if counted[-1]:
        return bool({word[:3] for word in words[0]} & {"one", "1", "a", "an", *(w[:3] for w in words[1])})
    if len(words[0]) != len(words[1]):
        return False
    differing = [(one, other) for one, other in zip(*words, strict=True) if one != other]
    return bool(differing) and all(
        2 < len(one) < len(other) and other.startswith(one[:-1]) for one, other in differing
    )
