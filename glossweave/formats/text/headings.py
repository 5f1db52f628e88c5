"""Headings, which plain text marks only by wording and by the space around them."""

import re

from glossweave.formats.text.lines import Line

_LONGEST = 80
_DIVISION = (
    "chapter|book|part|volume|act|scene|canto|stave|letter|section|appendix|kapitel|teil|buch|chapitre|livre"
    "|partie|cap[ií]tulo|capitolo|parte|libro|livro|hoofdstuk|rozdział|kapitola|глава|часть|розділ|chương|bab"
)
_NUMBER_WORD = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]{3,5}teen|(?:twen|thir|for|fif|six)ty"
    "|(?:the )?(?:first|second|third|[a-z]{3,8}th|last)|premier|primer[oa]?|prim[oa]|[а-я]{4,12}ая"
)
_CHAPTER = re.compile(
    rf"(?i:{_DIVISION})\s+(?:\d+|[IVXLC]+|[A-Z]|(?i:(?:{_NUMBER_WORD})(?:-[a-z]+)?))(?:\s*[.:—–-]|\s+[^a-z]|$)"
    r"|(?i:prologue|epilogue|preface|foreword|afterword|introduction|contents)\.?$|[IVXLC]+\.?$"
    r"|(?:\d+\.|\w+tes) (?i:kapitel|buch)\b"
    r"|第\s*[\d〇零一二三四五六七八九十百千两兩]+\s*[回章节節卷部篇幕話话](?![^。！？]*[。，])"
    r"|(?:序章|序言|楔子|尾声|尾聲|終章|后记|後記)(?:\s|$)|제\s*\d+\s*[장부화](?!\w)"
)
_UNDERLINE = re.compile(r"([-=~^*#_─━═])\1{2,}")


def is_heading(line: Line, before: list[Line], after: Line | None) -> bool:
    """`before` holds up to two lines."""
    if not 0 < len(line.body) <= _LONGEST:
        return False
    opens = not before or not before[-1].body
    if line.marker.startswith("#") or (opens and after and _UNDERLINE.fullmatch(after.marker)):
        return True
    if _CHAPTER.match(line.body):
        # Several in a row are a table of contents.
        return not any(near and _CHAPTER.match(near.body[:_LONGEST]) for near in (*before[-1:], after))
    alone = opens and after is not None and after.blank
    set_off = len(before) == 2 and all(near.blank for near in before)
    unpunctuated = line.body[-1].isalnum() and (line.body[0].isupper() or line.body[0].isdigit())
    return alone and unpunctuated and (line.body.isupper() or (set_off and len(line.body.split()) <= 8))
