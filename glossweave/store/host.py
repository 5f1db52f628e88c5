"""A host's LangGraph store, which all of its workers share."""

from collections.abc import Mapping

from langgraph.store.base import BaseStore, PutOp

from glossweave.store.base import Key

_NAMESPACE = "glossweave"
_ALL = 2**31 - 1
_WRITES_AT_ONCE = 1000  # PostgreSQL limits the parameters of a statement


class HostStore:
    def __init__(self, store: BaseStore) -> None:
        self._store = store
        self._ttl = (store.ttl_config or {}).get("default_ttl")

    def get(self, key: Key) -> str | None:
        item = self._store.get((_NAMESPACE, *key[:-1]), key[-1])
        return str(item.value["json"]) if item else None

    def under(self, prefix: Key) -> dict[Key, str]:
        namespace = (_NAMESPACE, *prefix)
        return {
            (*item.namespace[len(namespace) :], item.key): item.value["json"]
            for item in self._store.search(namespace, limit=_ALL)
            if item.namespace[: len(namespace)] == namespace  # some stores match by characters
        }

    def write(self, values: Mapping[Key, str | None]) -> None:
        writes = [
            PutOp(
                (_NAMESPACE, *key[:-1]), key[-1], None if value is None else {"json": value}, False, self._ttl
            )
            for key, value in values.items()
        ]
        for start in range(0, len(writes), _WRITES_AT_ONCE):
            self._store.batch(writes[start : start + _WRITES_AT_ONCE])
