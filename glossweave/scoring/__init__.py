"""Scores for a translation, this program's or any other's. See docs/terms.md."""

from glossweave.scoring.evaluation import Aligned, Scores, align, evaluate, score, write_comet_files
from glossweave.scoring.ltcr import NameScores, name_scores

__all__ = [
    "Aligned",
    "NameScores",
    "Scores",
    "align",
    "evaluate",
    "name_scores",
    "score",
    "write_comet_files",
]
