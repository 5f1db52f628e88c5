"""Checks that the caller adds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from glossweave.checks.finding import Finding
from glossweave.text import markup

# Gets a source and its translation as plain text. A string that it returns is an error's message.
OwnCheck = Callable[[str, str], str | Finding | None]


def own_findings(checks: Sequence[OwnCheck], source: str, translation: str) -> Iterator[Finding]:
    for check in checks:
        verdict = check(markup.readable(source), markup.readable(translation, like=source))
        if isinstance(verdict, Finding):
            yield verdict
        elif verdict:
            yield Finding(getattr(check, "__name__", "own").strip("<>"), "error", str(verdict))


def describe_check(check: object) -> object:
    """What tells one check from another in any process: its name, and the plain values that it holds."""
    if isinstance(check, partial):
        return describe_check(check.func), _plain([*check.args, *check.keywords.values()])
    code, owner = getattr(check, "__code__", None), getattr(check, "__self__", check)
    held = [cell.cell_contents for cell in getattr(check, "__closure__", None) or ()]
    held += [*(getattr(check, "__defaults__", None) or ()), *(code.co_consts + code.co_names if code else ())]
    held += getattr(owner, "__dict__", {}).values()
    return getattr(check, "__qualname__", type(check).__qualname__), _plain(held)


def _plain(values: Iterable[object]) -> list[object]:
    return [value for value in values if isinstance(value, str | int | float)]
