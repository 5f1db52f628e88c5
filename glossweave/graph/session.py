"""A loaded run, with what the steps that work on it share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol

from glossweave.errors import GlossweaveError
from glossweave.run.run import Run
from glossweave.state.graph import Finished, Json, Lane, Progress, State
from glossweave.text.markup import readable


class Session:
    def __init__(self, run: Run, options: Json) -> None:
        self.run, self._options = run, options
        self.emit: Callable[[Progress], None] = lambda event: None
        run.journal.on_wait = lambda reason: self._emit("wait", [], reason)
        self._streamed: dict[int, str] = {}
        self._lanes_at_work = 0
        self._lanes_ended = asyncio.Event()

    def view(self) -> Json:
        """What the graph's state shows of the run."""
        run = self.run
        return {
            "run": run.record.id,
            "scope": run.saved.scope,
            "options": self._options,
            "style": run.settings.style,
            "brief": run.record.brief,
            "terms": [term.model_dump() for term in run.terms.terms],
        }

    async def report(self, step: str, numbers: Iterable[int] = ()) -> None:
        """Stream a progress event, with those of these rows whose finished text is new."""
        self._emit(step, await self.run.do(self._newly_finished, numbers) if numbers else [])

    def _emit(self, step: str, finished: list[Finished], waiting: str = "") -> None:
        run, usage = self.run, self.run.journal.usage
        self.emit(
            Progress(
                type="progress",
                language=run.target.tag,
                step=step,
                segments_done=len(run.rows) - len(run.unfinished),
                segments=len(run.rows),
                tokens=usage.input_tokens + usage.output_tokens,
                cost=usage.cost,
                finished=finished,
                waiting=waiting,
            )
        )

    @asynccontextmanager
    async def lane_at_work(self) -> AsyncIterator[None]:
        """Hold a lane's error until all lanes have ended. Raising it would cancel calls that are paid for."""
        self._lanes_at_work += 1
        self._lanes_ended.clear()
        failure = None
        try:
            yield
        except GlossweaveError as error:
            failure = self.run.roster.account.stop(error)
        finally:
            self._lanes_at_work -= 1
            if not self._lanes_at_work:
                self._lanes_ended.set()
        if failure:
            await self._lanes_ended.wait()
            raise failure

    def _newly_finished(self, numbers: Iterable[int]) -> list[Finished]:
        run, finished = self.run, []
        for row in (run.rows[number] for number in numbers):
            worked_on = row if row.same_as is None else run.rows[row.same_as]
            text, source = worked_on.work.translation, row.segment.text
            if text is None or worked_on.number in run.unfinished or self._streamed.get(row.number) == text:
                continue
            self._streamed[row.number] = text
            document = "" if run.record.for_text else run.saved.start.sources[row.document].name
            finished.append(
                Finished(
                    index=row.number,
                    document=document,
                    source=readable(source),
                    translation=readable(text, like=source),
                )
            )
        return finished


class Sessions(Protocol):
    """How the steps of a graph find their run."""

    def at_node(self, name: str, state: State) -> AbstractAsyncContextManager[Session]: ...

    def at_lane(self, state: Lane, forked: Lane | None) -> AbstractAsyncContextManager[Session]:
        """`forked` is the state of the lane checkpoint that the graph was asked to run on from, if any."""
