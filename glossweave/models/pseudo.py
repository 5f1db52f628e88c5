"""A free stand-in for translation, which shows what would be translated and what would be kept."""

from string import ascii_letters

from glossweave.text import markup

_LOOK_ALIKES = str.maketrans(ascii_letters, "áƀçďéƒĝĥíĵķĺḿñóṕɋŕšťúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĹḾÑÓṔɊŔŠŤÚṼŴẊÝŽ")


def pseudo_translate(tagged: str) -> str:
    """The same text with accented look-alikes for the ASCII letters of its prose."""
    parts = markup.split(markup.bare(tagged))
    return markup.join(part.translate(_LOOK_ALIKES) if isinstance(part, str) else part for part in parts)
