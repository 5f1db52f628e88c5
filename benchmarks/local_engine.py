"""Quality, term accuracy and speed of the local engine, on a parallel text with one paragraph a line.

python benchmarks/local_engine.py SOURCE REFERENCE
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from sacrebleu import corpus_chrf
from Stemmer import Stemmer

from glossweave.models.local import LocalEngine
from glossweave.models.local.model import BATCH
from glossweave.models.local.targets import TARGETS
from glossweave.terms.term import Term
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.sentences import split_sentences

GERMAN = language("de")
THREADS = 8
CHUNK_CHARACTERS = 6500  # about 1,500 tokens


def mine_glossary(sources, references):
    """English words, each with the German noun or name that mostly shares its lines, three at least."""
    english = [set(re.findall(r"\b[A-Za-z]{4,}\b", line)) for line in sources]
    german = [set(re.findall(r"(?<=[a-zß,] )[A-ZÄÖÜ]\w{3,}", line)) for line in references]
    lines = [Counter(word for words in side for word in words) for side in (english, german)]
    shared = Counter(pair for both in zip(english, german, strict=True) for pair in product(*both))
    dice = {(a, b): 2 * count / (lines[0][a] + lines[1][b]) for (a, b), count in shared.items() if count >= 3}
    glossary = {}
    for source, target in sorted(dice, key=lambda pair: (-dice[pair], pair)):
        if dice[source, target] >= 0.6 and source not in glossary and target not in glossary.values():
            glossary[source] = target
    return [Term(source=source, target=target) for source, target in glossary.items()]


def carried(terms, sources, translations):
    """Counted without the engine's own matching: letter for letter, and by stem. Compounds count."""
    exact = inflected = due = 0
    for term, (source, translation) in product(terms, zip(sources, translations, strict=True)):
        if term.source in source:
            mentions = len(re.findall(rf"\b{term.source}\b", source))
            stem = Stemmer("german").stemWord(term.target.lower())
            due += mentions
            exact += min(mentions, translation.lower().count(term.target.lower()))
            inflected += min(mentions, without_umlauts(translation).count(without_umlauts(stem)))
    return f"of {due} mentions {exact} exact ({exact / due:.1%}), {inflected} by stem ({inflected / due:.1%})"


def without_umlauts(text):
    return re.sub("(?<=[aou])e+", "", text.casefold()).translate(str.maketrans("äöü", "aou"))


def translate(engine, sources, terms=()):
    chunks, size = [[]], 0
    for source in sources:
        if size > CHUNK_CHARACTERS:
            chunks, size = [*chunks, []], 0
        chunks[-1].append(markup.escape(source))
        size += len(source)
    with ThreadPoolExecutor(THREADS) as pool:
        done = pool.map(lambda chunk: engine.translate(chunk, GERMAN, terms), chunks)
        return [markup.unescape(draft.text) for drafts in done for draft in drafts]


def translate_bare(engine, sources):
    """CTranslate2 at its best: all sentences in one call, greedy."""
    model = engine.model
    sentences = [split_sentences(source, None) for source in sources]
    tokens = [model.tokens(sentence, TARGETS["de"]) for paragraph in sentences for sentence in paragraph]
    results = iter(model.translator.translate_batch(tokens, beam_size=1, max_batch_size=BATCH))
    pieces = ([piece for _ in paragraph for piece in next(results).hypotheses[0]] for paragraph in sentences)
    return ["".join(paragraph).replace("▁", " ").strip() for paragraph in pieces]


def translate_by_command(source):
    """The whole command, start-up included."""
    command = [sys.executable, "-m", "glossweave", "translate", source.absolute(), "--to", "de", "-o", "-"]
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--model", "local", "--format", "lines"]
        run = subprocess.run([*command, *flags], cwd=folder, capture_output=True, encoding="utf-8")
    return run.stdout.splitlines()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("reference", type=Path)
    paths = parser.parse_args()
    sources, references = (path.read_text("utf-8").splitlines() for path in (paths.source, paths.reference))
    terms = mine_glossary(sources, references)
    engine = LocalEngine()
    print(
        f"{len(sources)} paragraphs, {sum(len(line.split()) for line in sources)} words, {len(terms)} terms"
    )
    for name, run in {
        "bare CTranslate2": lambda: translate_bare(engine, sources),
        "engine": lambda: translate(engine, sources),
        "command line": lambda: translate_by_command(paths.source),
        "engine, glossary": lambda: translate(engine, sources, terms),
    }.items():
        cpu, wall = sum(os.times()[:4]), time.perf_counter()
        translations = run()
        cpu, wall = sum(os.times()[:4]) - cpu, time.perf_counter() - wall
        chrf = corpus_chrf(translations, [references]).score
        print(
            f"{name}: chrF {chrf:.1f}, {carried(terms, sources, translations)}, {cpu:.1f} CPU s, {wall:.1f} s"
        )


if __name__ == "__main__":
    main()
