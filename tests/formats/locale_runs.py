"""Translating a locale file as the core does it, with capitals for a translation."""

import difflib
import random

from glossweave.formats import get_format
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.marks import carry
from glossweave.text import markup
from glossweave.text.languages import language

JOINER = "\u2060"


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def parse(format, text, to="de"):
    return get_format(format).parse(as_bytes(text), ParseOptions(language(to), language("en")))


def shout(segment):
    return markup.join(part.upper() if isinstance(part, str) else part for part in markup.split(segment.text))


def render(format, text, to="de", existing=None, how=shout, **options):
    """What the target file holds is kept, with the source's marks where they match."""
    document, chosen = parse(format, text, to), get_format(format)
    holder = existing or (text if chosen.holds_both_languages else None)
    reading = ParseOptions(language(to), language("en"))
    found = chosen.read_translations(as_bytes(holder), reading) if holder else {}
    texts = [
        carry(found[s.key, s.form], s, by_order=False) if (s.key, s.form) in found else how(s)
        for s in document.segments
    ]
    return document.render(texts, RenderOptions(existing=as_bytes(existing), **options))


def translate(*arguments, **options):
    return render(*arguments, **options).decode()


def changed_lines(before, after):
    """The lines that went, each with a minus, and those that came, each with a plus."""
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), n=0, lineterm="")
    return [line for line in list(lines)[2:] if line[0] in "+-"]


SIGNS = r"""
    % %% %s %d %(a)s %1$s { } {{ }} {a} {0} ' '' " \ \n # $ $1 $t( | < > <b> </b> & &amp; : - , @ ` [ ] é a 翻
""".split()  # noqa: SIM905


def hostile(format, text, to, seed, signs=SIGNS):
    """Translations made of syntax, by key and form, and the file that holds them."""
    rng, document = random.Random(seed), parse(format, text, to)

    def translation(segment):
        codes = [part for part in markup.split(markup.bare(segment.text)) if not isinstance(part, str)]
        if not segment.ordered and all(code.mark[0] == "x" for code in codes):
            rng.shuffle(codes)
        parts = [part for code in [*codes, "z"] for part in ("".join(rng.choices([*signs, " "], k=4)), code)]
        return markup.join(parts).strip()

    texts = [translation(segment) for segment in document.segments]
    return dict(zip([(s.key, s.form) for s in document.segments], texts, strict=True)), document.render(texts)


def prose(text):
    return markup.plain(text, "").replace(JOINER, "")
