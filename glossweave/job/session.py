"""A job while it runs: its rows and terms in memory, written through to the work database."""

import asyncio
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Any, ParamSpec, TypeVar

from pydantic import TypeAdapter

from glossweave import prompts
from glossweave.formats.base import Document
from glossweave.job.roles import Roles
from glossweave.memory.retrieval import PairIndex
from glossweave.models.calls import Reply, Request, Step
from glossweave.models.gateway import Gateway
from glossweave.state.graph import Progress
from glossweave.state.results import Problem, Spending
from glossweave.store.database import Store
from glossweave.store.records import STAGES, JobRecord, Row, Source
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.text.languages import Language, language, optional_language

P = ParamSpec("P")
T = TypeVar("T")
_REPLY = TypeAdapter(Reply)


class Turns:
    """Lanes work side by side, but two runs of one job never work on the same rows at once."""

    def __init__(self) -> None:
        self._taken: list[range] = []
        self._ended = asyncio.Event()

    @asynccontextmanager
    async def on(self, rows: range = range(sys.maxsize)) -> AsyncIterator[None]:
        while any(rows.start < other.stop and other.start < rows.stop for other in self._taken):
            await self._ended.wait()
        self._taken.append(rows)
        try:
            yield
        finally:
            self._taken.remove(rows)
            self._ended.set()
            self._ended = asyncio.Event()

    async def all_ended(self) -> None:
        while self._taken:
            await self._ended.wait()


class Job:
    """Methods that are not coroutines block, so nodes call them through `do`."""

    def __init__(self, store: Store, record: JobRecord, gateway: Gateway) -> None:
        self.store, self.record, self.gateway = store, record, gateway
        self.id, self.settings = record.id, gateway.settings
        self.roles = Roles(self.settings)
        self.target = language(record.target)
        self.usage = store.usage(self.id)
        self.load(store.rows(self.id), store.terms(self.id))
        self.documents: list[Document] = []  # kept from parsing, if that was in this run
        self.ratio: float | None = None
        self.step_failures: Counter[str] = Counter()  # in a row, by step
        self.asked_names: set[str] = set()
        self.vectors: dict[str, Sequence[float]] = {}
        self.emit: Callable[[Progress], None] = lambda event: None
        self.turns = Turns()
        self._worker = ThreadPoolExecutor(1, "glossweave-job")

    def load(self, rows: list[Row], terms: Iterable[Term]) -> None:
        self.rows = rows
        self.source: Language | None = optional_language(self.record.source)
        self.terms = TermRecord(terms, self.source, self.target)
        self.unfinished = {row.number for row in rows if self.needs_draft(row) or self.needs_review(row)}

    async def do(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Off the event loop, and one at a time, since lanes share rows and terms."""
        return await asyncio.wrap_future(self._worker.submit(work, *args, **kwargs))

    @cached_property
    def sources(self) -> list[Source]:
        return self.store.sources(self.id)

    @cached_property
    def examples(self) -> PairIndex:
        human = [
            (row.segment.text, row.work.translation or "") for row in self.rows if row.work.stage == "human"
        ]
        return PairIndex([*human, *self.store.examples(self.id)])

    @cached_property
    def names(self) -> TermRecord:
        """The recurring names of the whole text, as a record to look them up in."""
        terms = (Term(source=name, target=name, kind="person") for name in self.record.names)
        return TermRecord(terms, self.source, self.target)

    def needs_draft(self, row: Row) -> bool:
        return row.same_as is None and (row.work.translation is None or bool(row.work.outdated))

    def needs_review(self, row: Row) -> bool:
        return row.same_as is None and STAGES.index(row.work.stage) < STAGES.index(self.roles.final_stage)

    def rows_of(self, numbers: Iterable[str]) -> list[Row]:
        return [self.rows[number] for number in sorted(map(int, numbers))]

    def save(self, rows: Iterable[Row] = (), *, record: bool = False) -> None:
        with self.store.transaction():
            self.store.save_rows(self.id, rows)
            if record:
                self.store.save_job(self.record)

    def learn(self, terms: Sequence[Term]) -> None:
        """Offers that teach the record nothing are not stored."""
        conflicts, news = len(self.terms.conflicts), []
        for term in terms:
            if self.terms.add(term) or len(self.terms.conflicts) > conflicts:
                conflicts = len(self.terms.conflicts)
                news.append(term)
        if news:
            self.store.add_terms(self.id, news)

    def request(self, step: Step, task: Iterable[str], **details: Any) -> Request:
        facts: dict[str, Any] = {
            "brief": self.record.brief,
            "source": f" from {self.source.name}" if self.source else "",
            "target": self.target.name,
            "regional": self.target.tag not in (self.target.base, f"{self.target.base}-{self.target.script}"),
            "style": self.settings.style,
        }
        return prompts.request(step, task, **facts | details)

    def report(self, step: str) -> None:
        self.emit(
            Progress(
                type="progress",
                language=self.target.tag,
                step=step,
                segments_done=len(self.rows) - len(self.unfinished),
                segments=len(self.rows),
                tokens=self.usage.input_tokens + self.usage.output_tokens,
                cost=self.usage.cost,
            )
        )

    # The gateway's journal

    async def find_reply(self, key: str) -> Reply | None:
        stored = await asyncio.to_thread(self.store.reply, key)
        return _REPLY.validate_json(stored) if stored else None

    async def keep_reply(self, key: str, step: str, reply: Reply | None, spending: Spending) -> None:
        self.usage.record(step, spending)
        stored = _REPLY.dump_json(reply).decode() if reply else None
        await asyncio.to_thread(self.store.add_reply, self.id, key, stored, step, spending)

    async def keep_outlay(self) -> None:
        await asyncio.to_thread(self.store.save_outlay, self.gateway.run, lambda: self.gateway.traffic.outlay)

    def warn(self, check: str, message: str) -> None:
        """About the job as a whole. It is stored with the record's next save."""
        problem = Problem(severity="warning", check=check, message=message)
        if problem not in self.record.problems:
            self.record.problems.append(problem)
