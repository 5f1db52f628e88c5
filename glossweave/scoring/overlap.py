"""chrF and BLEU against a reference, by sacreBLEU."""

from collections.abc import Sequence

from pydantic import BaseModel

from glossweave.errors import InputError
from glossweave.text.languages import Language


class Overlap(BaseModel):
    score: float  # from 0 to 100
    signature: str


def chrf_and_bleu(
    texts: Sequence[str], references: Sequence[str], target: Language
) -> tuple[Overlap, Overlap]:
    try:
        from sacrebleu import BLEU, CHRF
    except ImportError:
        raise InputError("scoring against a reference needs sacrebleu: install glossweave[eval]") from None
    # Its Japanese and Korean tokenizers need MeCab and a dictionary.
    tokenizer = "zh" if target.base == "zh" else "char" if not target.spaced or target.base == "ko" else "13a"
    chrf, bleu = (
        Overlap(score=metric.corpus_score(texts, [references]).score, signature=str(metric.get_signature()))
        for metric in (CHRF(), BLEU(tokenize=tokenizer, force=True))
    )
    return chrf, bleu
