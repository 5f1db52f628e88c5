"""The loaded model: plain English sentences in, hypotheses out."""

import heapq
import os
import threading
import unicodedata
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import ctranslate2
from sentencepiece import SentencePieceProcessor

from glossweave.errors import InputError
from glossweave.models.local.files import cause
from glossweave.models.local.targets import UNKNOWN, Target

BATCH = 48
_LOOKAHEAD = 1000
_END = "</s>"


class _Request(NamedTuple):
    tokens: list[str]
    beam: int
    answers: Future[list[list[str]]]

    @property
    def longest_answer(self) -> int:
        return 2 * len(self.tokens) + 10


class Model:
    def __init__(self, folder: Path) -> None:
        # One batch a core is faster than all cores on one batch. The workers share the weights.
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        workers = min(cores or 1, 8)
        try:
            self.translator = ctranslate2.Translator(str(folder), inter_threads=workers, intra_threads=1)
            self._pieces = SentencePieceProcessor(model_proto=(folder / "spiece.model").read_bytes())
        except (RuntimeError, OSError, ValueError) as error:
            raise InputError(
                f"the model in {folder} is damaged ({cause(error)}): delete that folder"
            ) from error
        self.knows = cache(self._knows)
        self._workers = ThreadPoolExecutor(workers, "local-model")
        self._waiting: list[_Request] = []
        self._lock = threading.Lock()

    def tokens(self, sentence: str, target: Target) -> list[str]:
        return [*self._pieces.encode(f"translate English to {target.name}: {sentence}", out_type=str), _END]

    def hypotheses(self, sentences: Sequence[str], target: Target, beam: int) -> list[list[str]]:
        """Each sentence's translations, best first, without those that never end or cannot be spelt."""
        requests = [_Request(self.tokens(sentence, target), beam, Future()) for sentence in sentences]
        with self._lock:
            self._waiting += requests
        for _ in range(0, len(requests), BATCH // beam):
            self._workers.submit(self._work)
        written = ([self._text(one, target) for one in request.answers.result()] for request in requests)
        return [[one for one in answers if UNKNOWN not in one] for answers in written]

    def _work(self) -> None:
        while batch := self._next_batch():
            try:
                results = self.translator.translate_batch(
                    [request.tokens for request in batch],
                    beam_size=batch[0].beam,
                    num_hypotheses=batch[0].beam,
                    max_decoding_length=max(request.longest_answer for request in batch),
                    return_end_token=True,
                )
            except Exception as error:  # raised in the threads that wait for it
                for request in batch:
                    request.answers.set_exception(error)
            else:
                for request, result in zip(batch, results, strict=True):
                    ended = [one for one in result.hypotheses if _END in one[: request.longest_answer]]
                    request.answers.set_result(ended)

    def _next_batch(self) -> list[_Request]:
        """The oldest request and those nearest to it in length, from any caller: padding is wasted work."""
        with self._lock:
            if not self._waiting:
                return []
            oldest = self._waiting[0]
            alike = (request for request in self._waiting[:_LOOKAHEAD] if request.beam == oldest.beam)
            batch = heapq.nsmallest(
                BATCH // oldest.beam, alike, key=lambda request: abs(len(request.tokens) - len(oldest.tokens))
            )
            taken = set(map(id, batch))
            self._waiting[:_LOOKAHEAD] = [one for one in self._waiting[:_LOOKAHEAD] if id(one) not in taken]
            return batch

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
