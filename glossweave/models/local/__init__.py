"""The built-in draft engine: t5-small on CTranslate2. See docs/local-model.md.

Only loading a model imports the libraries of the `local` extra.
"""

from glossweave.models.local.engine import LocalEngine, require_pair

__all__ = ["LocalEngine", "require_pair"]
