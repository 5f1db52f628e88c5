"""Translate whole documents with language models."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glossweave.api import atranslate, build_graph, translate
    from glossweave.errors import GlossweaveError, InputError, Stopped
    from glossweave.state.graph import RunOptions
    from glossweave.state.results import IncompleteTranslation, Problem, Result
    from glossweave.terms.term import Term

__all__ = [
    "GlossweaveError",
    "IncompleteTranslation",
    "InputError",
    "Problem",
    "Result",
    "RunOptions",
    "Stopped",
    "Term",
    "atranslate",
    "build_graph",
    "translate",
]


def __getattr__(name: str) -> Any:
    """LangGraph takes a second to import, which `--help` must not wait for."""
    if name in __all__:
        for module in ("errors", "terms.term", "state.results", "state.graph", "api"):
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
