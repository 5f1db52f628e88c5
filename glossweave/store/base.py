"""The interface of every store, and the one that keeps nothing beyond its process."""

from collections.abc import Mapping
from typing import Protocol

Key = tuple[str, ...]  # like a path; its parts hold only letters, digits and hyphens


class Store(Protocol):
    """Texts by key. Its methods block, and any thread may call them."""

    def get(self, key: Key) -> str | None: ...

    def under(self, prefix: Key) -> dict[Key, str]:
        """Everything whose key is longer and starts with the prefix, by the rest of its key."""

    def write(self, values: Mapping[Key, str | None]) -> None:
        """Store these, together where the store can and otherwise in order. None deletes."""


class MemoryStore:
    def __init__(self) -> None:
        self._values: dict[Key, str] = {}

    def get(self, key: Key) -> str | None:
        return self._values.get(key)

    def under(self, prefix: Key) -> dict[Key, str]:
        size = len(prefix)
        values = self._values.copy()
        return {key[size:]: value for key, value in values.items() if key[:size] == prefix != key}

    def write(self, values: Mapping[Key, str | None]) -> None:
        for key, value in values.items():
            if value is None:
                self._values.pop(key, None)
            else:
                self._values[key] = value
