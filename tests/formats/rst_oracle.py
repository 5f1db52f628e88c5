"""What docutils makes of a reStructuredText file. Sphinx's roles and directives get simple stand-ins."""

import re
from typing import NamedTuple
from unittest.mock import patch

from docutils import nodes
from docutils.core import publish_doctree
from docutils.parsers.rst import Directive, directives, roles

SETTINGS = {
    "report_level": 5,
    "halt_level": 5,
    "file_insertion_enabled": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
}
WITH_PROSE = re.compile(r"version.*|deprecated|seealso|.*function|.*class|.*method|confval|tabs|group-tab")


class Reading(NamedTuple):
    shape: list  # every block with its depth, and the inline markup in it
    problems: list[str]
    prose: list[str]
    links: list[tuple[str, str]]  # the text of each, and where it leads


class Foreign(Directive):
    has_content = True

    def run(self):
        node = nodes.container()
        if WITH_PROSE.fullmatch(self.name):
            head = next((n for n, line in enumerate(self.content) if not line), len(self.content))
            head *= self.content_offset < self.lineno
            self.state.nested_parse(self.content[head:], self.content_offset, node)
        return [node]


def foreign_role(name, rawtext, text, *_):
    return [nodes.literal(rawtext, text, classes=[name])], []


def read(text):
    known_directive, known_role = directives.directive, roles.role

    def directive(name, *rest):
        return (name not in ("code-block", "class") and known_directive(name, *rest)[0]) or Foreign, []

    def role(name, *rest):
        return (name not in ("pep", "rfc") and known_role(name, *rest)[0]) or foreign_role, []

    with (
        patch.object(directives, "directive", directive),
        patch.object(roles, "role", role),
    ):
        tree = publish_doctree(text, settings_overrides=SETTINGS)
    messages = [*tree.parse_messages, *tree.transform_messages]
    return Reading(
        list(blocks(tree)),
        [message[0].astext() for message in messages if message["level"] > 1],
        [
            "".join(child.astext() for child in node if isinstance(child, (nodes.Text, nodes.emphasis)))
            for node in tree.findall(
                lambda node: isinstance(node, (nodes.paragraph, nodes.title, nodes.term))
            )
            if not isinstance(node.parent, nodes.system_message)
        ],
        [(" ".join(link.astext().split()), leads_to(link)) for link in tree.findall(nodes.reference)],
    )


def leads_to(link):
    """An address, or the number of a section."""
    address = link.get("refuri") or f"#{link.get('refid')}"
    sections = enumerate(link.document.findall(nodes.section))
    return next((f"section {n}" for n, section in sections if address[1:] in section["ids"]), address)


def blocks(node, depth=0):
    for child in node.children:
        if isinstance(child, (nodes.target, nodes.system_message, nodes.Text)):
            continue
        if isinstance(child, nodes.FixedTextElement):
            yield depth, child.tagname, child.astext()
        elif isinstance(child, nodes.TextElement):
            inner = [each for each in child.children if not isinstance(each, (nodes.Text, nodes.target))]
            yield (
                depth,
                child.tagname,
                sorted(
                    leads_to(e) if "refuri" in e or e.tagname == "reference" else e.tagname for e in inner
                ),
            )
        else:
            yield depth, child.tagname, child.get("morerows"), child.get("morecols")
            yield from blocks(child, depth + 1)
