"""HTML and XHTML, read as browsers read them."""

from glossweave.formats.html.fragments import attribute_slots, fragment_slots, fragment_structure, opens_prose
from glossweave.formats.layouts import Layouts

__all__ = ["Layouts", "attribute_slots", "fragment_slots", "fragment_structure", "opens_prose"]
