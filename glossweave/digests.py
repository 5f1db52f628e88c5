"""Short, stable names for content."""

import hashlib
import json


def digest(*parts: object, length: int = 32) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True, default=str).encode()
        hasher.update(b"%d:" % len(data) + data)
    return hasher.hexdigest()[:length]
