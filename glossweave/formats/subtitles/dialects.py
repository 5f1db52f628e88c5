"""How SubRip, WebVTT and ASS differ."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from glossweave.formats.subtitles.cues import Cue, read_cues
from glossweave.formats.subtitles.events import read_events


@dataclass(frozen=True)
class Dialect:
    find_cues: Callable[[str], tuple[str, list[Cue]]]
    tag: re.Pattern[str]
    read: Callable[[str], str]
    escape: Callable[[str], str]
    # The tags that may pair up. The group of each holds the name; a closer without one closes any.
    opener: re.Pattern[str] = re.compile(r"<(?!br\b)([a-z]++)[^<>]*+>", re.IGNORECASE)
    closer: re.Pattern[str] = re.compile(r"</([a-z]++)[^<>]*+>", re.IGNORECASE)
    timed: re.Pattern[str] = re.compile(r"<\d[\d:.]*>")  # a tag that gives a word a time of its own
    # Tags that a translation goes without. A reading aid belongs to the source's script.
    dropped: re.Pattern[str] = re.compile(r"</?(?:ruby|rt)(?![a-z])", re.IGNORECASE)
    signs: Sequence[str] = "<{"  # what its tags start with
    line_break: str = ""  # if not the file's line end
    is_rolling: bool = False


# SubRip has no escapes. A zero-width space keeps prose from reading as a tag, an override or a timing.
SUBRIP = Dialect(
    find_cues=partial(read_cues, signature=""),
    tag=re.compile(
        r"</?(?:[ibus]|font|span|em|strong|br)(?:\s[^<>\r\n]{0,200})?/?>"
        r"|\{(?:\\|[yc]:)[^{}\r\n]{0,200}\}|(?-i:(?<![\w:\\])\\[Nh](?![a-z]{2})|\\N(?![a-z]*\\))",
        re.IGNORECASE,
    ),
    read=partial(re.compile(r"(?<=[<{\\-])\u200b").sub, ""),
    escape=partial(re.compile(r"<(?![\s\d])|\{(?=\\|.:|$)|\\(?=[Nnh]|$)|-(?=>)").sub, "\\g<0>\u200b"),
)
WEBVTT = Dialect(
    find_cues=partial(read_cues, signature="WEBVTT"),
    tag=re.compile(r"<rt[^<>]{0,200}>[^<\r\n]*+(?:</rt>)?|</?[a-zA-Z\d][^<>\r\n]{0,200}>|\{\\an?\d\}"),
    read=html.unescape,
    escape=lambda prose: html.escape(prose, quote=False).replace("{\\", "&#123;\\"),
)

# Not every player takes `\{`, so prose gets full-width braces. A word joiner disarms a backslash.
_IN_ASS = {"\\h": "\xa0", "\\n": " ", "\\{": "{", "\\}": "}", "｛": "{", "｝": "}", "\\\u2060": "\\"}
_FOR_ASS = {"\xa0": "\\h", "{": "｛", "}": "｝", "\\": "\\\u2060"}
SUBSTATION = Dialect(
    find_cues=read_events,
    tag=re.compile(
        # A drawing's text is its outline.
        r"(?<!\\)\{(?=[^{}\r\n]*?\\p[1-9])[^{}\r\n]*+\}(?:[^{\r\n]++|\{(?![^{}\r\n]*?\\p0)[^{}\r\n]*+\})*+"
        r"|(?<!\\)\{[^{}\r\n]*+\}|\\N|(?:\\h){2,}+"
    ),
    read=partial(re.compile("|".join(map(re.escape, _IN_ASS))).sub, lambda found: _IN_ASS[found[0]]),
    escape=partial(re.compile(r"(?<!\xa0)\xa0|[{}]|\\(?=[Nnh]|$)").sub, lambda found: _FOR_ASS[found[0]]),
    opener=re.compile(r"\{\\(?:([ibus])1|1?(c)&H\w++&?|(fn)[^\\}]++|(fs)[\d.]++)\}"),
    closer=re.compile(r"\{\\(?:([ibus])0?|1?(c)|(fn|fs)|r)\}"),
    timed=re.compile(r"\{[^{}]*?\\[kK][fo]?\d[^{}]*+\}"),
    signs=("{", "\\N"),
    line_break="\\N",
)
