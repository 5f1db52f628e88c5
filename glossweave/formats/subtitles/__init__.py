"""SubRip, WebVTT and ASS. A sentence is translated whole and written back on the cues that it came from."""

from functools import partial

from glossweave.formats.base import Format
from glossweave.formats.subtitles.dialects import SUBRIP, SUBSTATION, WEBVTT
from glossweave.formats.subtitles.document import parse

SRT = Format(partial(parse, dialect=SUBRIP), bilingual=True)
VTT = Format(partial(parse, dialect=WEBVTT), bilingual=True)
ASS = Format(partial(parse, dialect=SUBSTATION), bilingual=True)
