"""The languages that t5-small writes, and the spelling and punctuation that it cannot manage alone."""

import re
from dataclasses import dataclass

UNKNOWN = "⁇"

_QUOTE = re.compile(r'«\s*|\s*»|["“”„]')
_TAG = re.compile(r"</?g\d+>")


@dataclass(frozen=True)
class Target:
    name: str
    quotes: tuple[str, str]
    # The vocabulary lacks a few of the language's letters. Where they stand tells which one is meant.
    letters: dict[str, str]
    lowered: str = r"\w+"  # words that have a capital only at the start of a sentence
    punctuation: tuple[tuple[str, str], ...] = ()

    def spell(self, written: str) -> str:
        for place, letter in self.letters.items() if UNKNOWN in written else ():
            written = re.sub(place, letter, written)
        return written

    def continue_sentence(self, written: str, source: str) -> str:
        """The model starts a clause with a capital, too."""
        first = re.match(self.lowered, written)
        if first and source[:1].islower() and first[0].istitle() and first[0] not in source:
            return written[0].lower() + written[1:]
        return written

    def punctuate(self, draft: str, source: str) -> str:
        """One style of quotation marks: the language's own, unless the source has straight ones."""
        curly = any(quote in source for quote in "“”«»„‘")
        opening, closing = self.quotes if curly else '""'

        def quote(found: re.Match[str]) -> str:
            before = _TAG.sub("", draft[max(0, found.start() - 20) : found.start()])[-1:]
            after = draft[found.end() : found.end() + 1]
            opens = (not before.strip() or before in "([—–'’") and after.strip() not in ("", *".,;:!?)")
            return opening if "«" in found[0] or (opens and "»" not in found[0]) else closing

        draft = _QUOTE.sub(quote, draft)
        for wrong, right in self.punctuation:
            draft = re.sub(wrong, right, draft)
        return draft


TARGETS = {
    "de": Target(
        "German",
        ("„", "“"),
        {
            r"(?<!\w)⁇(?=ff|ko|l(?!t)|rt|d[eiu]|fen|sterr|st[lr])": "Ö",
            r"(?<!\w)⁇(?=[a-zß]{2})": "Ä",
        },
        r"(?:Aber|Und|Oder|Denn|Doch|Auch|Als|Also|Da|Dass|Dann|Wenn|Weil|Während|Obwohl|Ob|So|Wie|Was|Wo|Allerdings"
        r"|Ich|Er|Es|Wir|Man|De[mnrs]|Die|Das|Dies\w*|[KMS]?[Ee]in(?:e[mnrs]?)?|I[mn]|A[mn]|Auf|Aus|Bei|Mit|Nach|Vo[mnr]"
        r"|Zu[mr]?|Für|Um|Nicht|Nur|Leider|Jedoch|Oft\w*|Daher|Deshalb|Hier|Dort|Nun|Jetzt|Sonst|Andernfalls"
        r"|Sie(?= (?!\w+(?:en|nd)\b)))\b",
        (
            (r',(["“])(?= )', r"\1,"),
            (r"(\w</g\d+>|\w <x\d+/>) (?=(?:weil|dass|obwohl|sondern|wenn) )", r"\1, "),
        ),
    ),
    "fr": Target(
        "French",
        ("«\u00a0", "\u00a0»"),
        {
            r"(?<![ao])⁇(?=u[a-z]|u\b|il|sop|dè|str)": "œ",
            r"(?<=No)⁇(?=l)|(?<=gu)⁇(?!t)|(?<=Isra)⁇|(?<=Rapha)⁇|(?<=Micha)⁇|(?<=cano)⁇|(?<=Citro)⁇": "ë",
            r"(?<=[ao])⁇(?!\d)|(?<=gu)⁇(?=t)": "ï",
            r"(?<!\w)⁇(?=tes\b|tre\b)": "Ê",
            r"(?<!\w)⁇(?=a\b)": "Ç",
            r"(?<![^\s\[(«])⁇(?= [^⁇])": "À",
        },
        punctuation=((r',(\u00a0»|")(?= )', r"\1,"),),
    ),
    "ro": Target(
        "Romanian",
        ("„", "”"),
        {r"(?<!\w)⁇(?=[aă]r[aăi]|in[^\W\d]|es[aău]|igă)": "Ț", r"(?<!\w)⁇(?=[a-zăâî])": "Ș"},
    ),
}
