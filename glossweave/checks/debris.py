"""What a model leaves in a translation that no source gave it: loops, its own tokens, links."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator

from glossweave.checks.finding import Finding, found, quoted
from glossweave.checks.prose import URL, Pair, Prose

_TOKEN = re.compile(
    r"<[|｜][^<>]{1,40}[|｜]>|</?(?:think|thinking|reasoning|unk|pad|eos|bos|(?:start|end)_of_turn|tool_call|task)>"
    r"|\[/?INST\]|<</?SYS>>|<[st] id=|</[st]>|<(?:done|gap)/>|```|\ufffd"
)
_RUN = re.compile(r"(.{1,60}?)\1{3,}", re.DOTALL)
_WINDOW = 600


def debris(pair: Pair) -> Iterator[Finding]:
    source, target = pair.source, pair.target
    # What a placeholder stands for is shown to the model, which may copy it; a copy in prose is still debris.
    if tokens := [token for token in _TOKEN.findall(target.text) if token not in source.text]:
        yield found("token", f"Not in the source: {quoted(tokens[0])}.")
    if "://" in target.text or "www." in target.lower:
        links = (link.rstrip(".,;:!?") for link in URL.findall(target.text))
        if new := [link for link in links if _address(link) not in source.lower]:
            yield found("url", f"The source has no link {quoted(new[0], 60)}.")
    if target.size >= 30 and (repeated := _loop(source, target)):
        yield found("repetition", f"It repeats {quoted(repeated)}, and the source does not.")


def _address(link: str) -> str:
    return link.lower().rpartition("://")[2].removeprefix("www.").rstrip("/")


def _redundancy(text: str) -> float:
    data = text.encode(errors="replace")
    return len(data) / len(zlib.compress(data, 1, wbits=-9))


def _loop(source: Prose, target: Prose) -> str | None:
    """What the translation says over and over."""
    sentences = Counter(sentence for sentence in target.sentences if len(sentence) >= 8)
    if (
        sentences
        and (twice := sentences.total() - len(sentences))
        and len(target.sentences) > len(source.sentences)
    ):
        surplus = len(target.sentences) - len(source.sentences)
        if min(twice, surplus) >= 2 and len(set(source.sentences)) == len(source.sentences):
            return sentences.most_common(1)[0][0]
    if _redundancy(target.text) < 1.15 * _redundancy(source.text) and target.size < 1.3 * source.size:
        return None
    unit, extent = _longest_run(target.text)
    if extent >= 30 and extent > 4 * _longest_run(source.text)[1] and unit.strip():
        return unit
    return None


def _longest_run(text: str) -> tuple[str, int]:
    """The piece that is repeated back to back over the longest stretch, and how long that is."""
    # A loop runs to the end of a reply, or nearly; looking no further keeps this linear and small.
    runs = ((run[1], len(run[0])) for run in _RUN.finditer(text[-_WINDOW:].lower() + " "))
    return max(runs, key=lambda run: run[1], default=("", 0))
