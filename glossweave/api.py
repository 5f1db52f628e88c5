"""glossweave from Python: translate a string, or build the graph for a host of your own."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from langchain_core.language_models import BaseChatModel
from langgraph.graph.state import CompiledStateGraph

from glossweave.graph.bridge import wait_for
from glossweave.graph.build import build
from glossweave.graph.runner import run_job
from glossweave.job.texts import start_text_job
from glossweave.job.workspace import Workspace
from glossweave.models.chat import adopt_models
from glossweave.settings import Settings
from glossweave.state.graph import Input, Output, Progress, RunOptions, State
from glossweave.state.results import IncompleteTranslation, Result
from glossweave.terms.glossary import read_glossary
from glossweave.terms.term import Term
from glossweave.text.languages import language, optional_language

P = ParamSpec("P")
Model = str | BaseChatModel
Glossary = Mapping[str, str] | Sequence[Term | Mapping[str, Any]] | Path | str

_MOST_LANES = 10_000


def build_graph(
    model: Model | None = None, **settings: Any
) -> CompiledStateGraph[State, RunOptions, Input, Output]:
    """The translator as a graph, with no checkpointer of its own.

    `model`, `prepass_model`, `reviewer_model` and `fallback_models` take names or LangChain chat models.
    """
    graph = build(_workspace(model, settings), Input).compile(name="glossweave")
    # Under `invoke`, each lane holds a thread, and LangGraph would allow only a few.
    return graph.with_config(max_concurrency=_MOST_LANES)


async def atranslate(
    text: str,
    to: str,
    *,
    source: str | None = None,
    format: str = "text",
    glossary: Glossary | None = None,
    model: Model | None = None,
    name: str | None = None,
    allow_gaps: bool = False,
    retranslate: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    **settings: Any,
) -> Result:
    """Translate `text`. Calling again resumes, and costs nothing once it is complete.

    With a `name`, an edited text pays only for what changed since the last text of that name.
    Raises `IncompleteTranslation` if segments are left untranslated, unless `allow_gaps`.
    """
    workspace = _workspace(model, settings)

    def start() -> str:
        terms: Any = glossary
        if isinstance(glossary, Path | str):
            terms = read_glossary(Path(glossary), optional_language(source), language(to))
        given = Input(text=text, target_language=to, source_language=source, format=format, glossary=terms)
        return start_text_job(workspace, given, RunOptions(retranslate=retranslate), name)

    try:
        result = await run_job(workspace, await asyncio.to_thread(start), on_progress)
    finally:
        await asyncio.to_thread(workspace.close)
    if not result.complete and not allow_gaps:
        raise IncompleteTranslation(result)
    return result


def _blocking(function: Callable[P, Coroutine[Any, Any, Result]]) -> Callable[P, Result]:
    @wraps(function, assigned=("__module__", "__doc__", "__annotations__"))
    def translate(*args: P.args, **kwargs: P.kwargs) -> Result:
        return wait_for(function(*args, **kwargs))

    return translate


translate = _blocking(atranslate)


def _workspace(model: Model | None, given: dict[str, Any]) -> Workspace:
    named, own_models = adopt_models(given | {"model": model})
    return Workspace(Settings.load(**named), own_models)
