"""A Fluent pattern as a message. Its selects become whole sentences, as ICU's do."""

import re

from fluent.syntax import ast

from glossweave.formats.locales import icu, placeholders
from glossweave.formats.locales.forms import Form
from glossweave.formats.locales.messages import Message, WriteForm
from glossweave.formats.locales.placeholders import ELEMENT_END, ELEMENT_START, Piece, Syntax, Token
from glossweave.formats.locales.plurals import CATEGORIES
from glossweave.formats.locales.xml_files import runs
from glossweave.formats.splice import LINE_END, Span
from glossweave.text.languages import Language

# Placeables stand in a value as marked elements.
SYNTAX = Syntax(elements=r"\{", variables="\x02\\{\\s*+(?:\\$|[A-Z]++\\()[^\x02\x03]*+\x03")

_STEP = "    "
_ESCAPED = re.compile(r"[{}\[*.]")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")


def message(source: str, pattern: ast.Pattern, value: str, depth: int, target: Language) -> Message:
    """`value` is all that follows the equals sign, and `depth` how far its further lines are indented."""
    syntax = SYNTAX.fitted(value)
    nodes = _nodes(source, pattern, syntax)
    pieces = [node for node in nodes if not isinstance(node, icu.Choice)]
    if len(pieces) == len(nodes):
        return Message(value, [Form(pieces, syntax)], lambda write: _spaced(_escaped(write("", str)), depth))
    expansion = icu.Expansion(nodes, syntax, target)
    return Message(
        value, expansion.forms, lambda write: _spaced(_text(expansion.root, write), depth), expansion.faithful
    )


def span_of(node: ast.SyntaxNode) -> Span:
    assert node.span
    return node.span.start, node.span.end


def _nodes(source: str, pattern: ast.Pattern, syntax: Syntax) -> icu.Nodes:
    nodes: list[Piece | icu.Choice] = []
    text = ""
    for element in pattern.elements:
        if isinstance(element, ast.TextElement):
            text += re.sub("[\x02\x03]", "", element.value)
        elif isinstance(element.expression, ast.SelectExpression):
            nodes += [*placeholders.read(text, syntax), _choice(source, element.expression, syntax)]
            text = ""
        elif isinstance(element.expression, ast.StringLiteral) and _ESCAPED.fullmatch(
            element.expression.value
        ):
            text += element.expression.value
        else:
            text += _marked(LINE_END.sub("\n", source[slice(*span_of(element))]))
    return [*nodes, *placeholders.read(text, syntax)]


def _choice(source: str, select: ast.SelectExpression, syntax: Syntax) -> icu.Choice:
    selector = source[slice(*span_of(select.selector))].strip()
    keys = [source[slice(*span_of(variant.key))] for variant in select.variants]
    default = next(key for key, variant in zip(keys, select.variants, strict=True) if variant.default)
    counted = re.fullmatch(r"(?s)(\$[\w-]+)|NUMBER\(\s*(\$[\w-]+).*", selector)
    is_plural = (
        counted and default == "other" and all(key in CATEGORIES or _NUMBER.fullmatch(key) for key in keys)
    )
    names = [f"={key}" if is_plural and _NUMBER.fullmatch(key) else key for key in keys]
    branches = {
        name: _nodes(source, variant.value, syntax)
        for name, variant in zip(names, select.variants, strict=True)
    }
    head = f"{default} {selector}"
    if not counted or not is_plural:
        return icu.Choice(head, selector, "select", 0, branches, default=default)
    name = counted[1] or counted[2]
    kind = "selectordinal" if '"ordinal"' in selector else "plural"
    return icu.Choice(head, name, kind, 0, branches, number=Token(_marked(f"{{ {name} }}"), variable=True))


def _text(node: icu.Sentence | icu.Branching, write: WriteForm) -> str:
    if isinstance(node, icu.Sentence):
        inner = node.inner
        return _escaped(write(node.form.name, lambda c: _marked(_text(inner[c], write)) if c in inner else c))
    default, _, selector = node.head.partition(" ")
    variants = [
        f"\n   {'*' if key == default else ' '}[{key.removeprefix('=')}]{_spaced(_text(branch, write), 2)}"
        for key, branch in node.branches.items()
    ]
    return f"{{ {selector} ->{''.join(variants)}\n}}"


def _escaped(value: str) -> str:
    pieces = [
        run if is_placeable else re.sub(r"[{}]|(?<=\n)( *)([\[*.])", _literal, run)
        for run, is_placeable in runs(value)
    ]
    return "".join(pieces) or '{ "" }'


def _literal(found: re.Match[str]) -> str:
    return f'{found[1] or ""}{{ "{found[2] or found[0]}" }}'


def _spaced(text: str, depth: int) -> str:
    """A pattern as it follows an equals sign or a variant's key: on that line, or as a block."""
    if "\n" not in text:
        return f" {text}"
    text = re.sub(r"^[\[*.]", r'{ "\g<0>" }', text)
    return "".join("\n" + (line and _STEP * depth + line) for line in text.split("\n"))


def _marked(placeable: str) -> str:
    return ELEMENT_START + placeable + ELEMENT_END
