"""The dry run: the real graph and its real prompts, against an engine that makes no call."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

from langgraph.config import get_config

from glossweave.models.calls import Reply, Request
from glossweave.models.engines import ChatEngine
from glossweave.models.roster import Roster
from glossweave.prompts import element
from glossweave.settings import Settings
from glossweave.setup import Setup
from glossweave.text import markup
from glossweave.text.tokens import count_tokens

# What an estimate assumes.
GROWTH = 1.15  # tokens of translation for each of source
NOTED_ONE_IN = 5
SECONDS_PER_CALL, TOKENS_PER_SECOND = 0.5, 80

Seconds = dict[str, dict[str, list[float]]]

_SOURCE = re.compile(r'^<s id="(\d+)"[^>]*>(.*)</s>$', re.M)
_TERM = re.compile(r'^<term source="([^"]*)" target="([^"]*)"', re.M)
_CANDIDATE = re.compile(r'^<c term="([^"]*)"', re.M)


class DryRoster(Roster):
    """Every chat model is played by an engine that writes replies of the usual length."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.changed(max_cost=None, requests_per_minute=None, tokens_per_minute=None))
        self._limits = setup.settings
        # The length of each call, by stage of the graph and by lane. Lanes of a stage run side by side.
        self._seconds: Seconds = defaultdict(lambda: defaultdict(list))

    @property
    def translates(self) -> bool:
        return False

    def chat_engine(self, name: str) -> ChatEngine:
        return _DryEngine(name, self.settings, self._seconds)

    def seconds(self, tokens: int) -> float:
        limits, total, calls = self._limits, 0.0, 0
        for lanes in self._seconds.values():
            lengths = [sum(lane) for lane in lanes.values()]
            total += max(max(lengths), sum(lengths) / limits.concurrency)
            calls += sum(map(len, lanes.values()))
        rates = ((calls, limits.requests_per_minute), (tokens, limits.tokens_per_minute))
        return max([total, *(60 * (used // limit) for used, limit in rates if limit)])


class _DryEngine(ChatEngine):
    def __init__(self, name: str, settings: Settings, seconds: Seconds) -> None:
        super().__init__(name, settings)
        self.seconds = seconds

    def identity(self, request: Request) -> object:
        return self.name

    async def send(self, request: Request, cap: int) -> Reply:
        if request.step == "embed":
            return Reply(json.dumps([[1.0]] * len(json.loads(request.message))), input_tokens=request.tokens)
        text = "\n".join(_reply(request))
        sources = sum(count_tokens(markup.plain(source)) for _, source in _SOURCE.findall(request.message))
        more = round(
            sources * (GROWTH - 1)
        )  # the reply holds the source, which is shorter than a translation
        read = request.tokens + more * (request.step not in ("translate", "prepass"))
        written = count_tokens(text) + more * (request.step in ("translate", "improve"))
        task = get_config()["configurable"]["checkpoint_ns"].split("|")[0]
        stage = task.partition(":")[0]
        if stage != "lane":  # its calls all go out at once, but for the brief
            stage, task = stage + str("<brief>" in request.instructions), str(id(request)) + text
        self.seconds[stage][task].append(SECONDS_PER_CALL + written / TOKENS_PER_SECOND)
        return Reply(text, input_tokens=read, output_tokens=written, tier=self.settings.tier)


def _reply(request: Request) -> Iterator[str]:
    sources = _SOURCE.findall(request.message)
    if request.step in ("translate", "improve"):
        terms = {source.lower(): target for source, target in _TERM.findall(request.message)}
        for id, source in sources:  # with its terms, or reconcile would ask about every mention
            used = [
                target for term, target in terms.items() if term in source.lower() and target not in source
            ]
            yield element("t", " ".join([markup.bare(source), *used]), id=id)
        return
    if "<brief>" in request.instructions:
        yield element("brief", _filler(150))
    for name in map(html.unescape, _CANDIDATE.findall(request.message)):
        if not name.islower():
            yield element("term", source=name, target=name, kind="person")
    if request.step == "reflect":
        noted = (id for id, source in sources if crc32(source.encode()) % NOTED_ONE_IN == 0)
        yield from (element("note", _filler(22), id=id) for id in noted)
    if "<summary" in request.instructions:
        sizes = (120, 80) if request.step == "summary" else (40, 40)
        yield from (
            element("summary", _filler(size), side=side)
            for side, size in zip(("source", "target"), sizes, strict=True)
        )
    yield "<done/>"


def _filler(tokens: int) -> str:
    return " ".join(["word"] * tokens)
