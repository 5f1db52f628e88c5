"""The addresses in a page's markup, which must change when the page goes to another folder."""

import re
from collections.abc import Callable, Iterable, Iterator

from glossweave.formats.html.tokens import tokenize
from glossweave.formats.splice import Patch, Span


def _after(*words: str) -> str:
    return "(?:{})".format("|".join(f"(?<={word})" for word in words))


# Each kind starts at a sign and looks back for its word, which lets the search skip prose quickly.
_ATTRIBUTE = _after(
    *(rf"\s(?i:{name}){gap}=" for name in ["href", "src", "poster", "data", "to"] for gap in ("", r"\s"))
)
_KEY = _after(r"\slink:", r"\ssrc:", r"\simage:")
_ADDRESS = re.compile(
    r"""\](?:\(|:)\s*+(?:<([^<>\n]++)>|((?:[^\s<>()]|\([^\s()]*+\))++))"""  # Markdown
    rf"""|={_ATTRIBUTE}\s*+(?:"([^"<>\n]++)"|'([^'<>\n]++)'|([^\s"'<>{{]++))"""
    r"""|=(?<=\s(?i:srcset)=)["'](?P<several>[^"'<>]++)"""
    rf"""|\({_after("url.", "require.")}\s*+(?:["']([^"'\n]++)|([^\s"'()]++))"""  # CSS, MDX
    rf"""|"{_after("from .", "import .")}([^"\n]++)|'{_after("from .", "import .")}([^'\n]++)"""
    r"""|\{(?:image|figure|include|literalinclude)\}[ ]++(\S++)"""  # MyST
    r"""|<<<[ ]++([^\s{]++)|@include:[ ]*+((?:(?!-->)[^\s{>])++)"""  # VitePress
    rf"""|:{_KEY}[ ]++["']?([^\s"']++)"""  # front matter
)
_CANDIDATE = re.compile(r"([^\s,]++)[^,]*+")


def find_addresses(source: str, start: int, end: int) -> Iterator[Span]:
    """Whatever looks like an address in this stretch, which is taken to be markup."""
    for found in _ADDRESS.finditer(source, start, end):
        if found["several"]:
            yield from (one.span(1) for one in _CANDIDATE.finditer(source, *found.span("several")))
        else:
            yield found.span(found.lastindex or 0)


def readdressed(source: str, markup: Iterable[Span], moved: Callable[[str], str]) -> list[Patch]:
    spans = sorted({span for stretch in markup for span in find_addresses(source, *stretch)})
    patches = (Patch(start, end, moved(source[start:end])) for start, end in spans)
    return [patch for patch in patches if patch.text != source[patch.start : patch.end]]


def tags_and_styles(source: str) -> list[Span]:
    """Where an HTML page has addresses. With a `<base>` they do not depend on where the page lies."""
    tokens = tokenize(source, 0, len(source))
    if any(token.name == "base" and token.get("href") for token in tokens):
        return []
    return [
        (token.start, token.end)
        for before, token in zip([None, *tokens], tokens, strict=False)
        if token.kind == "start" or (before and (before.kind, before.name) == ("start", "style"))
    ]
