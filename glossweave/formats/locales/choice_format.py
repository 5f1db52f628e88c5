"""Java's ChoiceFormat, turned inside out so that every branch is a whole sentence.

There {0,choice,1#is a pot|1<are {0} pots}.  ->  {0,choice,1#There is a pot.|1<There are {0} pots.}
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.locales import placeholders
from glossweave.formats.locales.forms import Form
from glossweave.formats.locales.icu import DEEPEST, MOST_FORMS
from glossweave.formats.locales.placeholders import Syntax

CHOICE = re.compile(r"\{\s*\d+\s*,\s*choice\s*,")

_QUOTED = r"'[^']*+'"
_LIMIT = re.compile(r"\s*(-?(?:[\d.]+|∞))\s*([#<≤])")


class _Branching(NamedTuple):
    head: str
    branches: dict[str, "Form | _Branching"]  # by limit, such as `1<`


class Expansion:
    def __init__(self, value: str, syntax: Syntax) -> None:
        # No quotes hide a brace from both of the parsers that read a branch.
        self._syntax = replace(syntax, wide=syntax.wide + "{}")
        self.forms: list[Form] = []
        self._root = self._expand(value, ())

    def text(self, write: Callable[[str], str]) -> str:
        """The whole message, given the text of each form by its name."""

        def pattern(node: Form | _Branching) -> str:
            if isinstance(node, Form):
                return write(node.name)
            branches = (limit + _as_branch(pattern(inner)) for limit, inner in node.branches.items())
            return node.head + "|".join(branches) + "}"

        return pattern(self._root)

    def _expand(self, value: str, names: tuple[str, ...]) -> Form | _Branching:
        if len(self.forms) >= MOST_FORMS or len(names) > DEEPEST:
            raise InputError("a message has too many choices")
        head = CHOICE.search(value)
        if not head:
            form = Form(placeholders.read(value, self._syntax), self._syntax, "/".join(names))
            self.forms.append(form)
            return form
        texts, end = _branches(value, head.end())
        branches = {}
        for text in texts:
            limit = _LIMIT.match(text)
            if not limit:
                raise InputError(f"a branch of {head[0]}...}} has no limit")
            name = ("above " if limit[2] == "<" else "from ") + limit[1]
            sentence = value[: head.start()] + _as_pattern(text[limit.end() :]) + value[end:]
            branches[limit[0]] = self._expand(sentence, (*names, name))
        return _Branching(head[0], branches)


def _branches(value: str, start: int) -> tuple[list[str], int]:
    """The branches of the choice whose head ends at `start`, and where the choice ends."""
    texts, depth = [], 0
    for sign in re.compile(rf"{_QUOTED}|[{{}}|]").finditer(value, start):
        if sign[0] in "|}" and not depth:
            texts.append(value[start : sign.start()])
            start = sign.end()
            if sign[0] == "}":
                return texts, start
        depth += (sign[0] == "{") - (sign[0] == "}")
    raise InputError("a choice lacks a closing brace")


def _as_pattern(branch: str) -> str:
    """Java takes a branch for a pattern only if it holds a brace."""
    text = re.sub("''?", lambda quotes: quotes[0][1:], branch)
    return text if "{" in text else text.replace("'", "''")


def _as_branch(pattern: str) -> str:
    text = pattern if "{" in pattern else pattern.replace("''", "'")
    return re.sub("[|#<≤][|#<≤']*", r"'\g<0>'", text.replace("'", "''"))
