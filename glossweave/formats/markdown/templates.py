"""Which of a page's shortcodes and template tags open blocks, and which of those hold code."""

import re
from bisect import bisect_left
from collections import defaultdict

_NAME = re.compile(r"\{(?:\{[<%]|%-?)\s*+(/\s*+|end)?([\w./-]++)")
_CODE_NAMES = re.compile(r"highlight|code(?:-?(?:block|toggle))?|mermaid|math|katex|comment|.*\.inline")
_NAMES_LANGUAGE = re.compile(r"\s(?:(?:code)?lang=|code=\W?true)")
_IS_TEXT = re.compile(r"\stext=\W?true")


class Templates:
    def __init__(self, source: str) -> None:
        self._closers: defaultdict[str, list[int]] = defaultdict(list)
        self._code_tabs = False
        for name in _NAME.finditer(source):
            if name[1]:
                self._closers[name[2]].append(name.end())

    def is_structural(self, tag: re.Match[str]) -> bool:
        name = _NAME.match(tag[0])
        return tag[0].startswith(("{%", "{{#", "{*")) or bool(name and self._closers[name[2]])

    def code_end(self, tag: re.Match[str]) -> int | None:
        """A place in the closing tag, if this one opens code. Tags must be asked about in order."""
        name = _NAME.match(tag[0])
        if not name:
            return None
        if name[2] == "tabpane":  # Docsy's tabs hold code unless they say otherwise
            self._code_tabs = not name[1] and not _IS_TEXT.search(tag[0])
            return None
        declared = _NAMES_LANGUAGE.search(tag[0]) or (self._code_tabs and name[2] == "tab")
        is_code = _CODE_NAMES.fullmatch(name[2]) or (
            declared and tag[0].startswith("{{<") and not _IS_TEXT.search(tag[0])
        )
        if name[1] or not is_code or tag[0].endswith("/>}}"):
            return None
        closers = self._closers[name[2]]
        index = bisect_left(closers, tag.end())
        return closers[index] if index < len(closers) else None
