"""Plain text. Hard-wrapped lines are one paragraph; all other lines are translated one for one."""

from functools import partial

from glossweave.formats.base import Format
from glossweave.formats.text.document import parse

TEXT = Format(partial(parse, unwrap=True), bilingual=True)
LINES = Format(partial(parse, unwrap=False), bilingual=True)
