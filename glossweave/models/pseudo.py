"""A free stand-in for translation, which shows what would be translated and what would be kept."""

from collections.abc import Sequence
from string import ascii_letters

from glossweave.models.engines import Draft, Translator
from glossweave.terms.term import Term
from glossweave.text import markup
from glossweave.text.languages import Language

_LOOK_ALIKES = str.maketrans(ascii_letters, "áƀçďéƒĝĥíĵķĺḿñóṕɋŕšťúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĹḾÑÓṔɊŔŠŤÚṼŴẊÝŽ")


class PseudoTranslator(Translator):
    translates = False

    def translate(
        self, texts: Sequence[str], target: Language, terms: Sequence[Term], attempt: int
    ) -> list[Draft]:
        return [Draft(pseudo_translate(text)) for text in texts]


def pseudo_translate(tagged: str) -> str:
    """The same text with accented look-alikes for the ASCII letters of its prose."""
    parts = markup.split(markup.bare(tagged))
    return markup.join(part.translate(_LOOK_ALIKES) if isinstance(part, str) else part for part in parts)
