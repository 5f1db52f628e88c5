"""A damaged locale file is refused with its line, or read and completed. Nothing else may happen."""

import random
import re

import pytest

from glossweave.errors import InputError
from tests.formats.locale_runs import SIGNS, render
from tests.formats.samples_platforms import FILES
from tests.formats.test_locale_targets import CASES

SOURCES = [(format, text) for format, (_, text) in FILES.items()]
SOURCES += [(format, source) for format, (source, _, _) in CASES.items() if format not in FILES]


def damaged(text, rng):
    """With a few characters, words or lines lost, doubled, moved or replaced by syntax."""
    for _ in range(rng.randint(1, 3)):
        pieces = re.findall(rng.choice([r"(?s).", r"(?s)\w+|.", r".*\n|.+", r"(?s)<[^<>]*>|[^<]+|."]), text)
        at = rng.randrange(len(pieces) or 1)
        own, other = pieces[at : at + 1], rng.choices(pieces or [""])
        pieces[at : at + 1] = rng.choice([[], own * 2, other, other + own, [rng.choice(SIGNS), *own]])
        text = "".join(pieces)
    return text


def check(format, source, theirs):
    try:
        output = render(format, source, "ru", theirs)
    except InputError as error:
        assert re.match(r"line \d+: ", str(error))
    else:
        assert render(format, source, "ru", output, lambda _: None) == output


@pytest.mark.parametrize(("format", "source"), SOURCES, ids=[format for format, _ in SOURCES])
def test_damage_to_a_source_or_a_target(format, source):
    rng, target = random.Random(format), render(format, source, "ru").decode()
    for _ in range(8):
        check(format, damaged(source, rng), None)
        check(format, damaged(source, rng), target)
        check(format, source, damaged(target, rng))
