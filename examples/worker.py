"""One of many workers. They share a PostgreSQL database and no disk, and any of them goes on with any thread.

It needs `langgraph-checkpoint-postgres` and `psycopg[binary]`, and the database's address in DATABASE_URL.

    python worker.py THREAD start < book.txt    translates into German, pausing for approval
    python worker.py THREAD answer < answer.json
    python worker.py THREAD resume              goes on after a crash
"""

import asyncio
import json
import os
import sys

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.store.postgres.aio import AsyncPostgresStore
from langgraph.types import Command

from glossweave import build_graph


async def work(thread: str, given: dict[str, str] | Command | None) -> dict[str, object]:
    url = os.environ["DATABASE_URL"]
    async with (
        AsyncPostgresSaver.from_conn_string(url) as saver,
        AsyncPostgresStore.from_conn_string(url) as store,
    ):
        await saver.setup()
        await store.setup()
        graph = build_graph(checkpointer=saver, store=store, approve_terms=True)
        state = await graph.ainvoke(given, {"configurable": {"thread_id": thread}}, durability="sync")
    return state["__interrupt__"][0].value if "__interrupt__" in state else state


if __name__ == "__main__":
    thread, action = sys.argv[1:]
    given = None
    if action == "start":
        given = {"text": sys.stdin.read(), "target_language": "de"}
    elif action == "answer":
        given = Command(resume=json.load(sys.stdin))
    print(json.dumps(asyncio.run(work(thread, given))))
