"""ICU's plural and select, turned inside out so that every branch is a whole sentence.

{n, plural, one {# file} other {# files}} left  ->  {n, plural, one {# file left} other {# files left}}
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

from glossweave.errors import InputError
from glossweave.formats.locales import placeholders, plurals
from glossweave.formats.locales.forms import Count, Form
from glossweave.formats.locales.placeholders import ELEMENT, ICU_CHOICE, ICU_QUOTED, Piece, Syntax, Token
from glossweave.formats.locales.plurals import Case
from glossweave.text.languages import Language

# Past this many sentences, the choices of a message are translated one by one, beside the text around them.
MOST_COMBINATIONS = 36
MOST_FORMS = 2000
DEEPEST = 20

_HEAD = rf"{ICU_CHOICE}(?:\s*+offset\s*+:\s*+(?P<offset>\d{{1,9}}))?"
_CASE = re.compile(r"\s*+(?:([^\s{}]++)\s*+\{|\})")
_EXACT = re.compile(r"=-?\d{1,15}(?:\.\d+)?")


@dataclass(frozen=True)
class Choice:
    head: str
    name: str
    type: str
    offset: int
    branches: Mapping[str, Sequence["Piece | Choice"]]
    default: str = "other"
    number: Token | None = None  # the placeholder that would show its count, if that is not ICU's


Nodes = Sequence[Piece | Choice]


class Sentence(NamedTuple):
    form: Form
    inner: Mapping[str, "Branching"]  # choices that stand in it as placeholders, by their markup


class Branching(NamedTuple):
    head: str
    branches: Mapping[str, "Sentence | Branching"]


def parse(value: str, syntax: Syntax) -> Nodes:
    quoted = f"''|{ICU_QUOTED}|" * (syntax.braces == "quoted")
    signs = re.compile(rf"{quoted}{ELEMENT}|{_HEAD}|[{{}}]")

    def message(start: int, counted: str, depth: int) -> tuple[Nodes, int]:
        nodes: list[Piece | Choice] = []
        position, opened = start, 0
        while (sign := signs.search(value, position)) and (sign[0] != "}" or opened or not depth):
            position = sign.end()
            opened += (sign[0] == "{") - (sign[0] == "}")
            if sign["name"]:
                inner, position = choice(sign, counted, depth + 1)
                nodes += [*text(value[start : sign.start()], counted), inner]
                start = position
        if depth and not sign:
            raise InputError("a plural or select lacks a closing brace")
        end = sign.start() if sign else len(value)
        return [*nodes, *text(value[start:end], counted)], end + 1

    def text(raw: str, counted: str) -> list[Piece]:
        pieces = placeholders.read(raw, replace(syntax, pound=bool(counted) and syntax.braces == "quoted"))
        return [p._replace(counts=counted) if isinstance(p, Token) and p.markup == "#" else p for p in pieces]

    def choice(head: re.Match[str], counted: str, depth: int) -> tuple[Choice, int]:
        if depth > DEEPEST:
            raise InputError(f"plurals and selects are nested more than {DEEPEST} deep")
        branches: dict[str, Nodes] = {}
        position, counted = head.end(), counted if head["type"] == "select" else head["name"]
        while (case := _CASE.match(value, position)) and case[1]:
            branches[case[1]], position = message(case.end(), counted, depth)
        if not case or not branches:
            raise InputError(f"the branches of {' '.join(head[0].split())} ...}} are malformed")
        return Choice(head[0], head["name"], head["type"], int(head["offset"] or 0), branches), case.end()

    return message(0, "", 0)[0]


class _Step(NamedTuple):
    """A branch that was taken on the way to a sentence."""

    choice: Choice
    case: Case
    number: Token | None  # the placeholder that shows the count


class Expansion:
    def __init__(self, nodes: Nodes, syntax: Syntax, target: Language) -> None:
        self._syntax, self._target = syntax, target
        self.forms: list[Form] = []
        self.faithful = True  # every form says what the source says for its numbers
        self.root = self._expand(nodes, (), "")

    def _expand(self, nodes: Nodes, steps: tuple[_Step, ...], label: str) -> Sentence | Branching:
        choices = [node for node in nodes if isinstance(node, Choice)]
        if not choices or self._must_stay_apart(nodes, choices, steps):
            return self._sentence(nodes, steps, label)
        # Selects go outermost, since `#` works only directly inside its plural.
        return self._branching(min(choices, key=lambda choice: choice.type != "select"), nodes, steps, label)

    def _branching(self, choice: Choice, nodes: Nodes, steps: tuple[_Step, ...], label: str) -> Branching:
        twins = [node for node in nodes if isinstance(node, Choice) and _identity(node) == _identity(choice)]
        count = None if choice.type == "select" else self._count(choice, nodes)
        branches = {}
        for case in self._cases(twins):
            chosen: list[Piece | Choice] = []
            for node in nodes:
                is_twin = isinstance(node, Choice) and _identity(node) == _identity(choice)
                chosen += self._branch(node, case) if is_twin and isinstance(node, Choice) else [node]
            branches[case.name] = self._expand(chosen, (*steps, _Step(choice, case, count)), label)
        return Branching(choice.head, branches)

    def _must_stay_apart(self, nodes: Nodes, choices: list[Choice], steps: tuple[_Step, ...]) -> bool:
        distinct = {_identity(choice): choice for choice in choices}
        if len(distinct) > 1 and prod(len(self._cases([c])) for c in distinct.values()) > MOST_COMBINATIONS:
            return True
        # Inside a further choice, `#` would be another number, or become one.
        shifted = {step.choice.name for step in steps if step.choice.offset}
        tokens = [node for node in nodes if isinstance(node, Token)]
        return any("#" in token.markup and token.counts in {"", *shifted} for token in tokens)

    def _cases(self, twins: Sequence[Choice]) -> list[Case]:
        names = dict.fromkeys(name for twin in twins for name in twin.branches)
        choice = twins[0]
        if choice.type == "select":
            return [Case(name) for name in sorted(names, key=lambda name: name == choice.default)]
        exact = {name: _number(name[1:]) - choice.offset for name in names if _EXACT.fullmatch(name)}
        needed = plurals.cases(self._target, choice.type == "selectordinal", tuple(exact.values()))
        return [*(Case(name, (number,)) for name, number in exact.items()), *needed]

    def _branch(self, choice: Choice, case: Case) -> Nodes:
        if choice.type == "select":
            return choice.branches.get(case.name, choice.branches.get(choice.default, []))
        variables = {
            name: {token.counts or token.markup for token in _variables(nodes)}
            for name, nodes in choice.branches.items()
        }
        name = plurals.source_case(case, variables)
        self.faithful &= name == case.name or case.name not in choice.branches
        return choice.branches[name]

    def _count(self, choice: Choice, nodes: Nodes) -> Token | None:
        for token in _variables([*list(choice.branches.values())[-1], *nodes]):
            if _shows_count(token, choice):
                return token._replace(counts=choice.name)
        if choice.number:
            return choice.number._replace(counts=choice.name)
        if self._syntax.elements:
            # Angular does not say which value is the count, but "one pot" shows it by doing without.
            first, general = ([*_variables(list(choice.branches.values())[index])] for index in (0, -1))
            lacking = [token for token in general if token not in first]
            return lacking[0]._replace(counts=choice.name) if len(lacking) == 1 else None
        if choice.offset:
            return Token("#", variable=True, counts=choice.name) if self._syntax.braces == "quoted" else None
        return Token(f"{{{choice.name}}}", variable=True, counts=choice.name)

    def _sentence(self, nodes: Nodes, steps: tuple[_Step, ...], label: str) -> Sentence:
        if len(self.forms) >= MOST_FORMS:
            raise InputError(f"a message has more than {MOST_FORMS} forms")
        counted = [step for step in steps if step.choice.type != "select"]
        name = label + "/".join(step.case.name for step in steps)
        choices: dict[str, Choice] = {}
        pieces: list[Piece] = []
        for node in nodes:
            if isinstance(node, Choice):
                code = f"{{{node.name}, {node.type}, {len(choices) + 1}}}"
                choices[code], node = node, Token(code, variable=True)
            pieces.append(node if isinstance(node, str) else _placed(node, steps))
        examples = [f"{step.choice.name}: " * (len(counted) > 1) + step.case.example for step in counted]
        counts = [
            Count(_placed(step.number, steps), step.case.single)
            for step in counted
            if step.number and (step is steps[-1] or not step.choice.offset)
        ]
        syntax = replace(self._syntax, pound=bool(counted) and self._syntax.braces == "quoted")
        form = Form(placeholders.merged(pieces), syntax, name or "frame", "; ".join(examples), counts)
        self.forms.append(form)
        inner = {
            code: self._branching(choice, [choice], steps, f"{label}{choice.name}#{number}:")
            for number, (code, choice) in enumerate(choices.items(), 1)
        }
        return Sentence(form, inner)


def _identity(choice: Choice) -> tuple[str, str, int]:
    return choice.name, choice.type, choice.offset


def _number(text: str) -> float:
    return float(text) if "." in text else int(text)


def _variables(nodes: Nodes) -> Iterator[Token]:
    for node in nodes:
        if isinstance(node, Choice):
            for branch in node.branches.values():
                yield from _variables(branch)
        elif isinstance(node, Token) and node.variable:
            yield node


def _shows_count(token: Token, choice: Choice) -> bool:
    if token.markup == "#" or choice.offset:
        return token.counts == choice.name
    if choice.number:
        return choice.name in re.findall(r"[\w$-]+", token.markup)
    return token.markup.strip("{} ").partition(",")[0].strip() == choice.name


def _placed(token: Token, steps: Sequence[_Step]) -> Token:
    """Marked if it shows a plural's number, and spelled out if it is the `#` of an outer plural."""
    for step in reversed(steps):
        if step.number and (_shows_count(token, step.choice) or token.markup == step.number.markup != "#"):
            outer = token.markup == "#" and step is not steps[-1] and not step.choice.offset
            name = step.choice.name
            return Token(f"{{{name}, number}}" if outer else token.markup, variable=True, counts=name)
    return token
