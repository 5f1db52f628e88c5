"""SubRip and WebVTT. A sentence is translated whole and written back on the cues that it came from."""

from functools import partial

from glossweave.formats.base import Format
from glossweave.formats.subtitles.dialects import SUBRIP, WEBVTT
from glossweave.formats.subtitles.document import parse

SRT = Format(partial(parse, dialect=SUBRIP), bilingual=True)
VTT = Format(partial(parse, dialect=WEBVTT), bilingual=True)
