"""What a graph's runs share: the settings, the caller's models and the work folder."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property

from langchain_core.language_models import BaseChatModel
from platformdirs import user_cache_path

from glossweave.formats.base import Document
from glossweave.job.session import Job
from glossweave.models.gateway import Gateway
from glossweave.settings import Settings
from glossweave.store.database import Store
from glossweave.store.folder import remove_job_files

KEPT_DAYS = 14


@dataclass
class _Open:
    loading: asyncio.Task[Job]
    users: int = 0
    ended: bool = False


class Workspace:
    def __init__(
        self,
        settings: Settings,
        own_models: Mapping[str, BaseChatModel] | None = None,
        *,
        store: Store | None = None,
        gateway: Gateway | None = None,
    ) -> None:
        """With a `gateway`, all jobs share its slots and budget, and the caller closes it."""
        self.settings, self.own_models, self.gateway = settings, own_models or {}, gateway
        self.parsed: dict[str, list[Document]] = {}  # by job, where the caller has had to parse them anyway
        self._given_store = store
        self._jobs: dict[tuple[str, asyncio.AbstractEventLoop], _Open] = {}

    @cached_property
    def store(self) -> Store:
        return self._given_store or Store(self.settings.work_dir or user_cache_path("glossweave") / "work")

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def expire(self) -> None:
        """Only the folder that the user never chose forgets."""
        if not self._given_store and not self.settings.work_dir:
            remove_job_files(self.store.folder, self.store.drop_jobs_before(time.time() - KEPT_DAYS * 86_400))

    @asynccontextmanager
    async def using(self, id: str) -> AsyncIterator[Job]:
        """A failure ends the run that it is in."""
        key = id, asyncio.get_running_loop()
        if key not in self._jobs:
            self._jobs[key] = _Open(asyncio.create_task(asyncio.to_thread(self._load, id)))
        held = self._jobs[key]
        held.users += 1
        try:
            yield await asyncio.shield(held.loading)
        except BaseException:
            held.ended = True
            raise
        finally:
            held.users -= 1
            if held.ended:
                await self.release(id)

    def _load(self, id: str) -> Job:
        record = self.store.required_job(id)
        gateway = self.gateway or Gateway(self.settings.model_copy(update=record.recipe), self.own_models)
        job = Job(self.store, record, gateway)
        job.documents = self.parsed.get(id, [])
        if not self.gateway:
            gateway.traffic.spent_before = self.store.open_outlay(gateway.run, [id])
        return job

    async def release(self, id: str) -> None:
        """When a run ends, in whatever way. The next one reads the job from the database."""
        key = id, asyncio.get_running_loop()
        if held := self._jobs.get(key):
            held.ended = True
            if not held.users:  # else another run of the same job is at work, and the last to leave closes it
                loading = self._jobs.pop(key).loading
                if loading.done() and not loading.exception() and not self.gateway:
                    await loading.result().gateway.close()
