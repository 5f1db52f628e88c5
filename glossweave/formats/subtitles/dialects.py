"""How SubRip and WebVTT differ."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Dialect:
    signature: str  # the file's first word, where it has a header and blocks that are not cues
    tag: re.Pattern[str]
    read: Callable[[str], str]
    escape: Callable[[str], str]


# SubRip has no escapes. A zero-width space keeps prose from reading as a tag, an override or a timing.
SUBRIP = Dialect(
    signature="",
    tag=re.compile(
        r"</?(?:[ibus]|font|span|em|strong|br)(?:\s[^<>\r\n]{0,200})?/?>"
        r"|\{(?:\\|[yc]:)[^{}\r\n]{0,200}\}|(?-i:(?<![\w:\\])\\[Nh](?![a-z]{2})|\\N(?![a-z]*\\))",
        re.IGNORECASE,
    ),
    read=partial(re.compile(r"(?<=[<{\\-])\u200b").sub, ""),
    escape=partial(re.compile(r"<(?![\s\d])|\{(?=\\|.:|$)|\\(?=[Nnh]|$)|-(?=>)").sub, "\\g<0>\u200b"),
)
WEBVTT = Dialect(
    signature="WEBVTT",
    tag=re.compile(r"<rt[^<>]{0,200}>[^<\r\n]*+(?:</rt>)?|</?[a-zA-Z\d][^<>\r\n]{0,200}>|\{\\an?\d\}"),
    read=html.unescape,
    escape=lambda prose: html.escape(prose, quote=False).replace("{\\", "&#123;\\"),
)
