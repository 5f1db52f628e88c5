"""A small book to translate against a misbehaving stand-in."""

import shutil
import threading
from collections import Counter
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest import mock

from tests import documents
from tests.standin import REPLY_FAULTS, is_translation
from tests.standin.reply_faults import Reply

MARK = "purple cask"


def marked(count, *places):
    """Paragraphs, of which those at `places` hold the mark that faults aim at."""
    paragraphs = documents.paragraphs(count)
    for place in places:
        paragraphs[place] += f" Later the keeper opened the {MARK} behind the mill."
    return paragraphs


class Book:
    def __init__(self, cli, paragraphs, *flags, to="de"):
        self.paragraphs, self._cli = paragraphs, cli
        self.command = ["translate", "book.txt", "--to", to, *map(str, flags)]
        documents.write(Path("book.txt"), paragraphs)

    def translate(self, *flags):
        return self._cli(*self.command, *flags)

    def output(self, to="de"):
        return documents.read(Path(f"book.{to}.txt"))

    def wrong(self, to="de"):
        pairs = zip(self.paragraphs, self.output(to), strict=True)
        return [place for place, pair in enumerate(pairs) if not is_translation(*pair, to)]


def drafted(calls):
    return [source for call in calls if call.step == "translate" for source in call.sources]


def spoil(server, monkeypatch, change, **when):
    """A reply fault of the test's own: `change` gets the healthy reply and the segments that are hit."""
    monkeypatch.setitem(REPLY_FAULTS, "own", lambda text, hit: Reply(change(text, hit)))
    return server.fail("own", **when)


def fill_slots(provider, count):
    """Holds drafts back until that many are in flight, so that the peak does not depend on timing."""
    full, arrived = threading.Event(), []

    def hold(call):
        if call.step == "translate":
            arrived.append(call)
            if len(arrived) >= count:
                full.set()
            full.wait(60)

    provider.on_request = hold


def sent(provider):
    return {source for call in provider.calls for source in call.sources}


def repeats(calls):
    """Prompts that were answered more than once."""
    answered = Counter(
        call.prompt for call in calls if call.sent and call.reply is not None and not call.fault
    )
    return sum(answered.values()) - len(answered)


def drop_work_folder():
    shutil.rmtree(".glossweave", ignore_errors=True)


@contextmanager
def dying_at_write(number):
    """Leaves the user's files as a kill would, just before the write with this number (from 0)."""
    writes, replace = count(), Path.replace

    def die(path, target):
        if next(writes) >= number:
            raise OSError(5, "killed")
        return replace(path, target)

    with mock.patch.object(Path, "replace", die):
        yield


def rewrite(server, change):
    """`change` gets each call and its response, and may return another response."""
    healthy = server.chat
    server.chat = lambda call: change(call, response := healthy(call)) or response
