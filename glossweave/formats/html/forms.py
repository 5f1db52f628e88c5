"""A translated form must submit what its source did."""

import re
from collections.abc import Iterator

from glossweave.formats.html.pieces import text_of
from glossweave.formats.html.tree import Node
from glossweave.formats.splice import Patch
from glossweave.formats.xml_events import escape_value


def option_values(source: str, root: Node) -> Iterator[Patch]:
    """An `<option>` without a `value` submits its text, so the source's text becomes its value."""
    for node in root.walk():
        tag = node.token
        if tag.name == "option" and tag.kind == "start" and node.prose and "value" not in tag.attributes:
            text = re.sub(r"[ \t\n\r\f]+", " ", "".join(text_of(source, each) for each in node.walk())).strip(
                " "
            )
            if any(map(str.isalpha, text)):
                position = tag.start + len("<option")
                yield Patch(position, position, f' value="{escape_value(text)}"')


def submitted_labels(root: Node) -> list[int]:
    """Where a button submits its label, which no attribute can keep apart from its value."""
    return [
        node.token.start
        for node in root.walk()
        if node.token.name == "input" and node.translated and node.token.get("type") == "submit"
        if node.token.get("name") and node.token.get("value")
    ]
