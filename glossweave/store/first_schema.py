"""Turns the tables of the first work database into the items of the second.

It works on plain JSON, so that it stays right whatever becomes of the classes that read the items.
"""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from typing import Any

from sqlite_utils import Database

from glossweave.digests import digest

_SCOPE = digest("scope", "default")


def items_from_tables(db: Database) -> Iterator[tuple[str, str, float]]:
    """Each item's key, value and age. A job that was never parsed holds no work."""
    for id, touched, record in db.execute("select id, touched, record from jobs where parsed").fetchall():
        for key, value in _items_of_job(db, id, touched, json.loads(record)):
            yield key, json.dumps(value, ensure_ascii=False), touched
    for path, *written in db.execute("select path, digest, inputs, entry from outputs").fetchall():
        yield f"written/{digest(path)}", json.dumps(written), 0


def _items_of_job(db: Database, id: str, touched: float, record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    def select(query: str) -> list[Any]:
        return db.execute(query, [id]).fetchall()

    def documents(query: str) -> list[Any]:
        return [json.loads(text) for (text,) in select(query)]

    run = f"runs/{_SCOPE}/{id}"
    sources = documents("select source from documents where job = ? order by position")
    terms = documents("select term from terms where job = ? order by id")
    glossary = [term for term in terms if term.get("origin", "glossary") == "glossary"]
    start = {
        "sources": [{name: value for name, value in one.items() if name != "inherited"} for one in sources],
        "rows": documents("select row from rows where job = ? order by number"),
        "glossary": None if record["approved"] else glossary,
        "examples": next(iter(documents("select pairs from examples where job = ?")), []),
    }
    yield f"{run}/start", start
    yield f"{run}/terms/0", terms
    for key, reply in select("select key, reply from replies where job = ?"):
        yield f"{run}/calls/{key}", {"key": key, "reply": json.loads(reply)}
    earlier: dict[str, Any] = {}
    for number, step, spent, settled in select(
        "select rowid, step, spending, settled from spending where job = ?"
    ):
        if settled:
            _add(earlier, json.loads(spent))
            _add(earlier.setdefault("steps", {}).setdefault(step, {}), json.loads(spent))
        else:
            yield f"{run}/calls/{number}", {"step": step, "spending": json.loads(spent)}
    for attempt, cost in select("select run, cost from outlays where job = ?"):
        yield f"{run}/costs/{attempt}", cost
    for rows, gists in select("select rows, gists from chunks where job = ? and gists not null"):
        yield f"{run}/gists/{json.loads(rows)[-1]}", json.loads(gists)
    names = [(name, position) for position, source in enumerate(sources) for name in _names(source)]
    for name, position in names:
        target = record["target"]
        yield f"documents/{_SCOPE}/{digest(target, name)}/{id}", [touched, target, name, id, position]
    asked = record["recipe"]["approve_terms"] and record["prepared"]
    added = {"documents": [name for name, _ in names], "earlier_usage": earlier, "asked": asked}
    yield f"records/{_SCOPE}/{id}", record | added


def _names(source: dict[str, Any]) -> list[str]:
    """A string without a name now goes by its content. Its old name cannot be told from a caller's own."""
    if re.fullmatch(r"text:[0-9a-f]{32}", source["name"]):
        return [source["name"], f"text#{digest(urlsafe_b64decode(source['data']), source['format'])}"]
    return [source["name"]]


def _add(total: dict[str, Any], spent: dict[str, Any]) -> None:
    for name, amount in spent.items():
        total[name] = None if amount is None or total.get(name, 0) is None else total.get(name, 0) + amount
