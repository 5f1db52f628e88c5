"""Scores for a translation, this program's or any other's. See docs/terms.md."""

from glossweave.scoring.consistency import Consistency, TermUse, term_consistency

__all__ = ["Consistency", "TermUse", "term_consistency"]
