"""Markdown as an independent parser sees it."""

import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

COMMONMARK = MarkdownIt("commonmark")
DIALECTS = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(front_matter_plugin)
    .use(footnote_plugin, move_to_end=False)
    .use(admon_plugin)
    .use(deflist_plugin)
    .use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
)
INLINE = {"a", "em", "strong", "s", "del", "code", "img", "br", "span", "sup", "sub", "kbd", "b", "i", "abbr"}
KEPT = {"code", "pre", "script", "style", "kbd"}
BLOCKS = {"p", "li", "ul", "ol", "blockquote", "pre", "hr", "table", "tr", "td", "th", "div", "dd", "dt"}


class Page(HTMLParser):
    """Tags in order, but those within one block in any order. Code counts with its text."""

    def __init__(self, markdown, parser=DIALECTS):
        super().__init__()
        self.blocks, self.prose, self.ids, self.kept = [[]], [], set(), 0
        self.feed(parser.render(markdown))
        self.close()
        self.structure = [sorted(block) for block in self.blocks if block]
        self.text = " ".join("".join(self.prose).split())

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        self.kept += tag in KEPT or "math" in (found.get("class") or "") or bool(self.kept and tag == "span")
        if tag == "a" and list(found) == ["id"]:
            return
        address = found.get("href") or found.get("src") or ""
        entry = ("del" if tag == "s" else tag, "" if address.startswith("#fn") else address)
        if tag in BLOCKS or re.fullmatch(r"h\d", tag):
            self.blocks += [[entry], []]
            self.prose.append(" ")
        else:
            self.blocks[-1].append(entry)

    def handle_endtag(self, tag):
        self.kept -= bool(self.kept) and tag in KEPT | {"span", "div"}
        if tag in BLOCKS:
            self.blocks += [[("end", tag)], []]

    def handle_data(self, data):
        if self.kept:
            self.blocks[-1].append(("kept", data))
        else:
            self.prose.append(data)
