"""Reads a prompt by the wire format. Element text stays XML-escaped, as it is on the wire."""

import html
import re
from dataclasses import dataclass, field

_TASK = re.compile(r'<task step="(\w+)"[^<>]*>((?:(?!<task step=).)*)</task>\s*\Z', re.S)
_ELEMENT = re.compile(r"<(s|t|c|term)(\s[^<>]*?)?(?:/>|>(.*?)</\1>)", re.S)
_TERM = re.compile(r"<term(\s[^<>]*)>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_TARGET = re.compile(r"\binto ((?:[A-Z]\w+ ?)+)")
_MOST_TERMS = re.compile(r"at most (\d+) (?:\w+ ){0,3}?terms", re.I)


@dataclass
class Segment:
    id: str
    source: str
    draft: str | None = None
    outdated: bool = False
    terms: dict[str, str] = field(default_factory=dict)  # those that follow it in the task


class Prompt:
    """Raises ValueError when the messages break the wire format."""

    def __init__(self, messages):
        turns = [_turn(message) for message in messages]
        last = max((n for n, (role, _) in enumerate(turns) if role in ("user", "human")), default=None)
        task = None if last is None else _TASK.search(turns[last][1])
        if not task:
            raise ValueError('the last user message does not end with <task step="...">...</task>')
        self.text = "\n".join(text for _, text in turns)
        self.step, self.task = task.groups()
        self.instructions = "\n".join([*(text for _, text in turns[:last]), task.string[: task.start()]])
        self.terms = {}
        for attributes in _TERM.findall(self.instructions):
            self.terms |= _term(_attributes(attributes))
        self.segments, self.candidates = [], []
        self._read_task()
        target, most = _TARGET.search(self.instructions), _MOST_TERMS.search(self.instructions)
        self.to = target[1].strip() if target else ""
        self.most_terms = int(most[1]) if most else None

    @property
    def sources(self):
        """The task's `<s>` texts, or else the whole task."""
        return [segment.source for segment in self.segments] or [self.task]

    def shows(self, element):
        """Do the instructions show this reply element? Terms in force are not an example of `<term>`."""
        if element == "term":
            return any(not _term(_attributes(found)) for found in _TERM.findall(self.instructions))
        return bool(re.search(rf"<{element}[\s/>]", self.instructions))

    def keep_end(self, share):
        """Forgets the terms and segments that stand before the last `share` of the prompt."""
        self.text = self.text[-max(1, int(len(self.text) * share)) :]
        self.terms = {s: t for s, t in self.terms.items() if f'<term source="{s}"' in self.text}
        self.segments = [segment for segment in self.segments if f'<s id="{segment.id}"' in self.text]

    def _read_task(self):
        by_id = {}
        for name, written, text in _ELEMENT.findall(self.task):
            attributes = _attributes(written)
            if name == "s":
                self.segments.append(Segment(attributes.get("id", ""), text))
                by_id[self.segments[-1].id] = self.segments[-1]
            elif name == "t" and (segment := by_id.get(attributes.get("id", ""))):
                segment.draft, segment.outdated = text, attributes.get("outdated") == "yes"
            elif name == "term" and self.segments:
                self.segments[-1].terms |= _term(attributes)
            elif name == "c":
                self.candidates.append(attributes.get("term", ""))


def element(name, text=None, **attributes):
    """Attribute values are given as element text is: with `<` and `&` already escaped."""
    quoted = {key: value.replace(">", "&gt;").replace('"', "&quot;") for key, value in attributes.items()}
    opening = name + "".join(f' {key}="{value}"' for key, value in quoted.items())
    return f"<{opening}/>" if text is None else f"<{opening}>{text}</{name}>"


def plain(text):
    return html.unescape(re.sub("<[^<>]*>", "", text))


def _attributes(written):
    pairs = _ATTRIBUTE.findall(written)
    return {key: value.replace("&gt;", ">").replace("&quot;", '"') for key, value in pairs}


def _term(attributes):
    source, target = attributes.get("source", ""), attributes.get("target", "")
    return {source: target} if source.strip(".… ") and target.strip(".… ") else {}


def _turn(message):
    role, content = (
        (message["role"], message["content"])
        if isinstance(message, dict)
        else (message.type, message.content)
    )
    if not isinstance(content, str):
        content = "".join(part if isinstance(part, str) else part.get("text", "") for part in content or [])
    return role, content
