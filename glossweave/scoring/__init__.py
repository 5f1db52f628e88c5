"""Scores for a translation, this program's or any other's. See docs/terms.md."""

from glossweave.scoring.consistency import Consistency, TermUse, term_consistency
from glossweave.scoring.evaluation import Aligned, Scores, align, evaluate, score, write_comet_files
from glossweave.scoring.ltcr import NameScores, name_scores

__all__ = [
    "Aligned",
    "Consistency",
    "NameScores",
    "Scores",
    "TermUse",
    "align",
    "evaluate",
    "name_scores",
    "score",
    "term_consistency",
    "write_comet_files",
]
