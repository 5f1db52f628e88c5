"""Markup without what a program changes whenever it saves, so that only a person's edits show."""

import re

_REWRITTEN_ELEMENT = re.compile(
    r"<\?xml[^<>]*>|</[^<>]*>"
    r"|<\w+:(?:modified|lastModifiedBy|revision|lastPrinted)\b[^<]*"
    r"|<(?:\w+:(?:endParaRPr|normAutofit|extLst|ext(?= uri)|creationId|modId|rowId|colId))\b[^<>]*>"
    r"|<(?:dc|cp):\w+ ?/?>"  # an empty property may be left out
)
_ATTRIBUTE = re.compile(r""" ([\w:]++)=("[^"]*+"|'[^']*+')""")
_REWRITTEN_ATTRIBUTE = re.compile(
    r"xmlns.*|.*:(id|embed|uid|space|Ignorable)|lang|altLang|dirty|err|smtClean"
)


def as_edited(markup: str) -> str:
    """For a piece of a skeleton, which may begin and end inside a tag."""
    words: list[str] = []
    for tag in _REWRITTEN_ELEMENT.sub("", markup).split("<"):
        words.append(_ATTRIBUTE.sub("", tag).replace("/>", ">"))
        attributes = (pair for pair in _ATTRIBUTE.findall(tag) if not _REWRITTEN_ATTRIBUTE.fullmatch(pair[0]))
        words += sorted(name + value[1:-1] for name, value in attributes)
    return " ".join(filter(str.strip, words))
