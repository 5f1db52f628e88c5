"""How models spoil a reply."""

import re
from dataclasses import dataclass

from .language import words
from .prompt import element

_REFUSAL = "I'm sorry, but I can't assist with that request."
_T = re.compile(r'<t id="([^"]*)">(.*?)</t>', re.S)


@dataclass
class Reply:
    text: str | None
    finish_reason: str = "stop"
    reasoning_tokens: int = 0


def _each(change):
    """A fault in the segments that are hit. `change` gives the new text, or None to leave the segment out."""

    def spoil(text, hit):
        sources = {segment.id: segment.source for segment in hit}

        def rewrite(match):
            changed = change(match[2], sources[match[1]]) if match[1] in sources else match[2]
            return "" if changed is None else element("t", changed, id=match[1])

        return Reply(_T.sub(rewrite, text))

    return spoil


def _shorten(text, _source):
    """A quarter of the words, with every placeholder, so that only the length gives it away."""
    found = words(text)
    end = found[len(found) // 4].end() if found else 0
    return text[:end] + "".join(re.findall("<[^<>]*>", text[end:])) + "."


def _loop(text, _source):
    return text + (" " + " ".join(word[0] for word in words(text)[-3:])) * 60


def _lose_placeholder(text, _source):
    return re.sub(r"<[gx]\d+/?>", "", text, count=1)


def _add_markup(text, _source):
    return text + ' [a](b.html) | <a href="b.html">c</a> &lt;b>d&lt;/b> *e* `f` {g}'


def _cut(finish_reason):
    def spoil(text, hit):
        ids = {segment.id for segment in hit}
        segments = list(_T.finditer(text))
        spans = [match.span(2) for match in segments if match[1] in ids]
        start, end = spans[0] if 0 < len(spans) < len(segments) else (0, len(text))
        return Reply(text[: (start + end) // 2], finish_reason)

    return spoil


def _swap(text, hit):
    """The first segment that is hit changes places with a neighbour; the ids stay."""
    pairs = _T.findall(text)
    ids, texts = [key for key, _ in pairs], [translated for _, translated in pairs]
    if len(pairs) < 2 or not hit:
        return Reply(text)
    one = ids.index(hit[0].id)
    other = one + 1 if one + 1 < len(ids) else one - 1
    texts[one], texts[other] = texts[other], texts[one]
    return Reply("\n".join(element("t", t, id=key) for key, t in zip(ids, texts, strict=True)))


def _invent_id(text, hit):
    for n, segment in enumerate(hit):
        text = text.replace(f'<t id="{segment.id}">', f'<t id="{900 + n}">')
    return Reply(text)


def _chatter(text, _hit):
    thought = '<think>\nEach answer goes in a tag, like <t id="1">first try</t>. Let me begin.\n</think>'
    return Reply(
        f"{thought}\nSure! Here is the result:\n\n```xml\n{text}\n```\n\nLet me know if you need more."
    )


REPLY_FAULTS = {
    "cut": _cut("length"),
    "cut_claiming_stop": _cut("stop"),
    "dropped": _each(lambda text, source: None),
    "shortened": _each(_shorten),
    "echoed": _each(lambda text, source: re.sub(' is="[^"]*"(?=/?>)', "", source)),
    "refused": lambda text, hit: Reply(_REFUSAL),
    "refused_inside": _each(lambda text, source: _REFUSAL),
    "looped": _each(_loop),
    "filtered": lambda text, hit: Reply(None, "content_filter"),
    "swapped": _swap,
    "invented_id": _invent_id,
    "lost_placeholder": _each(_lose_placeholder),
    "chatter": _chatter,
    "markup": _each(_add_markup),
    "reasoning_only": lambda text, hit: Reply("", "length", reasoning_tokens=2000),
}
