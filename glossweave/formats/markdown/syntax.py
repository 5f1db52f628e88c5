"""What the dialects add to CommonMark, as patterns. Reading protects these; writing must not make them."""

import re

from glossweave.formats.html.vocabulary import BLOCKS, names

PUNCTUATION = r"[!-/:-@\[-`{-~]"
ATTRIBUTE_LIST = r"""\{:?[ \t]*+(?:[#.][\w-]|[\w-]++=["'\w])[^{}\n]*+(?<!#)\}"""
TEMPLATE = (
    r"\{\{[<%](?:(?!\{\{[<%])[\s\S])*?[>%]\}\}"  # Hugo
    r"|\$?\{\{\{?(?:[^{}]|\{[^{}]*+\})*+\}\}\}?"  # Liquid, Jinja, Vue, mdBook
    r"|\{%(?:(?!\{%)[\s\S])*?%\}|\{#\s[^{}]*#\}|\{\*\s[^{}]*\*\}"
)
# A formula hugs its dollars and touches no digit outside them, which two prices never do.
_MATHS = (
    r"\$\$(?:[^$\\`]|\\[\s\S]|\$(?!\$))++\$\$|\$`[^`]++`\$"
    r"|(?<!\d)\$(?!\d(?=[^$\\^_={]*+\$)[^$]*?\s[^\W\d]{2,}\s)"
    r"(?:(?!\s)(?:[^$\\`]|\\[\s\S])++(?<!\s)|[ ][^$\\`\n]*+\\[a-zA-Z][^$`\n]*+)\$(?!\d)"
    r"|\\\((?![a-zA-Z]{3,}[ \\])(?:[^\\`]|\\[^()])++\\\)"
    r"|\\\[(?=\s|[^\[\]]*?(?:[=^]|\\[a-zA-Z]))(?:[^\\`]|\\[^\[\]])++\\\]"
)
INLINE = re.compile(
    rf"(?P<attributes>{ATTRIBUTE_LIST})|(?P<template>{TEMPLATE})|(?P<maths>{_MATHS})"
    r"|(?P<footnote>\[\^[^\s\[\]]++\](?![:(]))"
    r"|(?P<wiki>\[\[[^\[\]`|\n]++\]\](?![(\[:]))"
    r"|(?P<emoji>(?<![a-zA-Z0-9:]):(?:[a-z][a-z0-9_+-]*+|[+-]1):(?![a-zA-Z0-9]))"
    r"|(?P<keys>(?<![a-zA-Z0-9+])\+\+[a-z0-9-]++(?:\+[a-z0-9-]++)*+\+\+)"
)

SIGNS = "*_`~[<{|$\\&"  # what markup mostly starts with
MARKS = {"==": "mark", "^^": "ins"}
LONGEST_MARK = 1000
MARK_END = re.compile(r"(?<=[^\s=^\\])(?:==|\^\^)(?![a-zA-Z0-9=^}])")
MARKED = re.compile(
    rf"(?<![a-zA-Z0-9=^{{])(==|\^\^)(?![\s=^])[\s\S]{{1,{LONGEST_MARK}}}?(?=\1){MARK_END.pattern}"
)

# Lines that open a block. Their `title` is prose.
ADMONITION = re.compile(
    r"""(?:!!!|\?\?\?\+?)[ ]*+[\w-]++(?:[ ]++[\w-]++)*+(?:[ ]++"(?P<title>.*)")?\s*$"""
    r"""|===[+!]{0,2}[ ]++"(?P<tab>.*)"\s*$"""
)
CONTAINER = re.compile(
    r":{3,}+[ ]*+(?:[\w-]++\[(?P<label>.*)\](?:\{.*\})?"
    r"|(?:[\w-]++|\{(?:admonition|dropdown|tab-item)\})[ ]++(?P<title>[^\s{].*?)(?:\s\{.*\})?|.*?)\s*+$"
    r"|/{3,}+(?:[ ]*+(?!html\b)[\w-]++[ ]*+\|[ ]*+(?P<tab>.*\S)|[ ]*+[\w-]*+(?:[ ]*+\|.*)?)\s*+$"
    r"|\*\[[^\]]++\]:[ ]*+(?P<meaning>.*)"
    r"|(?:\[TOC\]|\[\[_?(?i:toc)_?\]\]|-+8<-+(?:\s.*)?|<<<\s.*|\{:[^{}]*+\})\s*+$"
)
ALERT = re.compile(r"\[![\w-]++\][+-]?(?:[ ]++(?P<title>.*\S))?\s*$")
MODULE_CODE = re.compile(
    r"""import\s+(?:["']|(?:type\s+)?(?:[\w$]+\s*,\s*)?(?:\{[^{}]*+\}|\*\s+as\s+[\w$]+|[\w$]+)\s*from\s*["'])"""
    r"|export\s+(?:(?:const|let|var)\s+[\w$]+\s*=|(?:default\s+|async\s+)*function\b[\s\w$]*\(|\{)"
)

# The tags that start an HTML block in CommonMark.
BLOCK_TAGS = BLOCKS - {"text", "desc", "pre"} | names("base basefont iframe link menuitem param track")
TAG_NAME = re.compile(r"<(/?)([\w.:-]*)")


def with_line_feeds(source: str) -> str:
    """A copy of the same length in which a lone carriage return ends a line as patterns expect."""
    return re.sub(r"\r(?!\n)", "\n", source)
