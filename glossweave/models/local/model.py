"""The loaded model: plain English sentences in, hypotheses out."""

import os
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

from glossweave.errors import InputError
from glossweave.models.local.files import cause
from glossweave.models.local.targets import UNKNOWN, Target

BATCH = 32
_END = "</s>"


class Model:
    def __init__(self, folder: Path) -> None:
        # One batch a core is faster than all cores on one batch. The workers share the weights.
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        try:
            self.translator = ctranslate2.Translator(
                str(folder), inter_threads=min(cores or 1, 8), intra_threads=1
            )
            self._pieces = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
        except (RuntimeError, OSError, ValueError) as error:
            raise InputError(
                f"the model in {folder} is damaged ({cause(error)}): delete that folder"
            ) from error
        self.knows = cache(self._knows)

    def tokens(self, sentence: str, target: Target) -> list[str]:
        return [*self._pieces.encode(f"translate English to {target.name}: {sentence}", out_type=str), _END]

    def hypotheses(self, sentences: Sequence[str], target: Target, beam: int) -> list[list[str]]:
        """Each sentence's translations, best first, without those that never end or cannot be spelt."""
        tokens = {sentence: self.tokens(sentence, target) for sentence in sentences}
        queue = sorted(tokens, key=lambda sentence: len(tokens[sentence]))
        batches = [queue[start : start + BATCH] for start in range(0, len(queue), BATCH)]
        running = [
            result
            for batch in batches
            for result in self.translator.translate_batch(
                [tokens[sentence] for sentence in batch],
                asynchronous=True,
                beam_size=beam,
                num_hypotheses=beam,
                max_decoding_length=2 * len(tokens[batch[-1]]) + 10,
                return_end_token=True,
            )
        ]
        written = {
            sentence: [self._text(one, target) for one in result.result().hypotheses if one[-1] == _END]
            for sentence, result in zip(queue, running, strict=True)
        }
        return [[one for one in written[sentence] if UNKNOWN not in one] for sentence in sentences]

    def _text(self, tokens: list[str], target: Target) -> str:
        joined = "".join(UNKNOWN if token[0] == "<" else token for token in tokens[:-1])
        return target.spell(" ".join(joined.replace("▁", " ").split()))

    def _knows(self, character: str) -> bool:
        """Whether it survives the tokenizer. An ellipsis or a ligature may be spelt out, but not ² or ™."""
        if character.isspace():
            return True
        spelt_out = character == "…" or "\ufb00" <= character <= "\ufb06"
        expected = unicodedata.normalize("NFKC", character) if spelt_out else character
        return bool(self._pieces.decode(self._pieces.encode(character)) == expected)
