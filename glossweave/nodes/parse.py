"""Opens the run. A host's text is parsed and planned on the way in; files come planned."""

from glossweave.models.engines import engine_class
from glossweave.run.run import Run
from glossweave.state.graph import Json, State


async def parse(run: Run, state: State) -> Json:
    if any(map(run.needs_draft, run.rows)):
        await run.do(lambda: engine_class(run.settings.model).require(run.source, run.target))
    return {}
