"""What formatters such as Prettier change, taken out of a file's markup so that it compares equal."""

import re
from collections.abc import Sequence

from glossweave.text.segments import Segment

_UNDERLINE = re.compile(r"\A[ \t]*\r?\n[ \t>]*(?:(=+)|-+)[ \t]*(?=\r?\n|\Z)")
_CLOSING_HASHES = re.compile(r"\A[ \t]+#+[ \t]*(?=\r?\n|\Z)")
_RESPELLINGS = [
    (re.compile(pattern, re.M | re.I), spelling)
    for pattern, spelling in (
        (r"^[ \t>]*+(?:[*_][ \t]*+){3,}+\r?$|^[ \t>]*+(?:-[ \t]*+){3,}+\r?$", "-"),  # a rule
        (r"-{2,}", "-"),  # under a table's head
        (r"(?<!\S)[*+](?=[ \t])", "-"),  # a bullet
        (r"^([ \t>-]*+)\d{1,9}[.)](?=[ \t])", r"\g<1>1."),
        (r"~{3,}|`{3,}", "```"),
        (r"</(?:p|li|d[dt]|t[dhr]|tbody|thead|option)\s*>", ""),  # end tags that HTML lets one leave out
        (r"_", "*"),
        (r"/>", ">"),
        # Spacing, quoting, a table's edges, and the punctuation that formatters add to code.
        (r"""[\s'"|\\;,()]""", ""),
    )
]
_CASELESS = re.compile(r"<style\b[^<]*+|<[/!]?[a-z][^<>=]*+|#[0-9a-f]{3,8}\b", re.I)
_ZEROS = re.compile(r"\b0(?=\.\d)|(?:(?<=\d)\.|(?<=\.\d))0+(?!\d)")
_IN_A_TAG = re.compile(r"""[\s'"]|/(?=>)""")


def plain_frames(skeleton: Sequence[str], segments: Sequence[Segment]) -> list[str]:
    """A document's skeleton with one spelling for each thing that it can say."""
    frames = list(skeleton)
    for index, segment in enumerate(segments):
        if segment.kind == "heading":
            if underline := _UNDERLINE.match(frames[index + 1]):
                frames[index] += "#" if underline[1] else "##"
            frames[index + 1] = _CLOSING_HASHES.sub("", _UNDERLINE.sub("", frames[index + 1]))
    return [_respelt(frame) if frame.strip() else "" for frame in frames]


def plain_code(code: str) -> str:
    """A placeholder's markup with one spelling for emphasis, a line break and a tag. Code stays as it is."""
    if not code.strip("*_"):
        return code.replace("_", "*")
    if code.startswith(("<", "](", "![")):
        return _IN_A_TAG.sub(
            "", _CASELESS.sub(lambda found: found[0].lower(), code) if code[0] == "<" else code
        )
    return "" if code.strip() == "\\" else " ".join(code.split())


def _respelt(frame: str) -> str:
    frame = _CASELESS.sub(lambda found: _ZEROS.sub("", found[0].lower()), frame)
    for pattern, spelling in _RESPELLINGS:
        frame = pattern.sub(spelling, frame)
    return frame
