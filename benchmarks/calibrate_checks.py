"""How often the checks raise an error on good translations and on bad ones. docs/checks.md has the method.

python benchmarks/calibrate_checks.py WMT24_CHECKOUT [--held-out] [--catalogs /usr/share/locale] [--show SET]
"""

import argparse
import csv
import json
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polib
from sentencex import segment

from glossweave.checks import Expectation, Finding, check_batch, detect_language, length_ratio
from glossweave.errors import InputError
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.segments import Segment

TUNED = ["en-cs", "en-de", "en-es", "en-ja", "en-ru", "en-uk", "en-zh"]
HELD_OUT = ["cs-uk", "en-hi", "en-is", "ja-zh"]
# Model-labelled: the lines of each system's output in which it refuses or remarks.
LABELS = json.loads(Path(__file__).with_name("calibrate_checks_labels.json").read_text())
BATCH = 16
# Formats never send these, and the fence belongs to WMT's own prompt: it would give remarks away.
NEVER_SENT = re.compile(r"https?://[!-~]+|```")
FORMAT_CODE = re.compile(r"%(?:\(\w+\)|\d+\$)?[-#0-9.*]*[lhzj]*[a-zA-Z]|\$?\{+\w*\}+|</?\w[^<>]*>")


class Case(NamedTuple):
    pair: str
    source: str
    translation: str
    counted: bool = True  # or only there as a neighbour


class Wmt:
    def __init__(self, root: Path, pair: str) -> None:
        self.root, self.pair = root, pair
        self.sources = lines(root / f"txt/sources/{pair}.txt")
        self.references = self.of(root / f"txt/references/{pair}.refA.txt")
        self.systems = {path.stem: path for path in sorted((root / "txt/system-outputs" / pair).iterdir())}

    def of(self, path: Path) -> dict[int, Case]:
        """By line number. The first line is no text."""
        both = enumerate(zip(self.sources, lines(path), strict=False), 1)
        return {n: Case(self.pair, *texts) for n, texts in both if n > 1 and markup.has_words(texts[0])}

    def outputs(self) -> Iterator[tuple[Case, Case]]:
        for path in self.systems.values():
            yield from ((case, self.references[line]) for line, case in self.of(path).items())

    def well_rated(self) -> Iterator[Case]:
        """System outputs that every one of WMT's annotators gave 90 or more of 100."""
        scores = defaultdict(list)
        for path in sorted(self.root.glob("humeval/esa_generalMT2024_wave[23].csv")):
            for _, system, line, kind, source, target, score, document, *_ in csv.reader(path.open()):
                rated = f"{language(source).base}-{language(target).base}"
                if rated == self.pair and kind == "TGT" and system in self.systems and "#" not in document:
                    scores[system, int(line) + 1].append(int(score))
        outputs = {system: self.of(self.systems[system]) for system in {system for system, _ in scores}}
        for (system, line), given in sorted(scores.items()):
            if min(given) >= 90 and line in outputs[system]:
                yield outputs[system][line]

    def labelled(self, label: str) -> Iterator[Case]:
        for system, path in self.systems.items():
            if numbers := LABELS[label].get(f"{self.pair}/{system}"):
                yield from (case for line, case in self.of(path).items() if line in numbers)


@cache
def lines(path: Path) -> list[str]:
    return [tagged(NEVER_SENT.sub(" ", line)) for line in path.read_text().split("\n")]


def tagged(text: str) -> str:
    return markup.escape(" ".join(text.split()))


def loops(case: Case, reference: Case) -> bool:
    """Longer than the human translation by half, with 12 characters five times that it has at most twice."""

    def most_often(text: str) -> int:
        return max(Counter(text[start : start + 12] for start in range(len(text) - 11)).values(), default=0)

    longer = len(case.translation) > 1.5 * len(reference.translation)
    return longer and most_often(case.translation) >= 5 and most_often(reference.translation) <= 2


def without(case: Case, share: float, rng: random.Random) -> Case:
    """With a stretch taken out of the start, the middle or the end."""
    text = case.translation
    cut = round(len(text) * share)
    start = rng.choice([0, (len(text) - cut) // 2, len(text) - cut])
    return case._replace(translation=text[:start] + text[start + cut :])


def first_sentences(cases: list[Case]) -> Iterator[Case]:
    """Those of three or more sentences, with less than half of them left."""
    for case in cases:
        sentences = list(segment(case.pair.partition("-")[2], case.translation))
        if len(sentences) >= 3:
            yield case._replace(translation="".join(sentences[: (len(sentences) - 1) // 2]).strip())


def rearranged(cases: list[Case], order: list[int]) -> Iterator[Case]:
    for start in range(0, len(cases) - BATCH, BATCH):
        batch = cases[start : start + BATCH]
        for index, other in enumerate(order):
            yield batch[index]._replace(translation=batch[other].translation, counted=index != other)


def wmt_sets(root: Path, pair: str) -> Iterator[tuple[str, Iterable[Case], int]]:
    """The name, the cases, and how many are checked as one reply."""
    wmt, rng = Wmt(root, pair), random.Random(0)
    human = list(wmt.references.values())
    long = [case for case in human if len(case.source) >= 80]
    yield "good: human references", human, BATCH
    yield "good: outputs rated 90+", wmt.well_rated(), BATCH
    yield "refusal", wmt.labelled("refusal"), 1
    yield "remark", wmt.labelled("remark"), 1
    yield "loop", (case for case, reference in wmt.outputs() if loops(case, reference)), 1
    yield "empty", (case for case, _ in wmt.outputs() if not case.translation), 1
    sentences = {line: case for line, case in wmt.references.items() if len(case.source) >= 40}
    yield "echo, 40+ characters", (case._replace(translation=case.source) for case in sentences.values()), 1
    if pair.startswith("en-"):
        others = [other for other in TUNED if other.startswith("en-") and other != pair]
        outputs = [wmt.of(root / f"txt/system-outputs/{other}/GPT-4.txt") for other in others]
        yield "wrong language, 40+ characters", (rng.choice(outputs)[line] for line in sentences), 1
    yield "half removed, 80+ characters", (without(case, 1 / 2, rng) for case in long), 1
    yield "third removed, 80+ characters", (without(case, 1 / 3, rng) for case in long), 1
    yield "most sentences removed", first_sentences(human), 1
    yield "shifted by one", rearranged(human, [*range(8), *range(9, BATCH), 8]), BATCH
    yield "two swapped", rearranged(human, [*range(7), 8, 7, *range(9, BATCH)]), BATCH


def catalog_cases(folder: Path, most: int = 400) -> Iterator[list[Case]]:
    """For each language, a sample of the finished entries in FOLDER/LANGUAGE/LC_MESSAGES/*.mo."""
    # An @ names another script or a variety that no tag stands for.
    for directory in sorted(folder.glob("*")):
        if "@" in directory.name:
            continue
        try:
            target = language(directory.name).tag
        except InputError:
            continue
        # The iso-codes catalogues are lists of names, and would swamp the sentences.
        paths = [path for path in sorted(directory.glob("*/*.mo")) if not path.name.startswith("iso")]
        entries = [(entry.msgid, entry.msgstr) for path in paths for entry in read_catalog(path)]
        # Help texts laid out in columns are no segments; entries left in English are no translations.
        cases = string_cases(target, ((a, b) for a, b in entries if a != b and "  " not in a))
        start = random.Random(0).randrange(max(1, len(cases) - most))
        yield cases[start : start + most]


def read_catalog(path: Path) -> Iterable[polib.MOEntry]:
    try:
        return polib.mofile(str(path))
    except (OSError, ValueError):
        return []


def string_cases(target: str, entries: Iterable[tuple[str, str]]) -> list[Case]:
    texts = ([tagged(FORMAT_CODE.sub(" ", NEVER_SENT.sub(" ", text))) for text in entry] for entry in entries)
    return [Case(f"en-{target}", *both) for both in texts if all(map(markup.has_words, both))]


def locale_cases(target: str, source: Path, translated: Path) -> list[Case]:
    """Two JSON files with the same keys. ICU plurals are left out, since formats expand them."""

    def strings(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from strings(inner, (*path, key))
        elif isinstance(value, str) and path[-1] != "description" and not re.search("plural,|select,", value):
            yield path, value

    sources, translations = (dict(strings(json.loads(path.read_bytes()))) for path in (source, translated))
    return string_cases(
        target, ((text, translations[key]) for key, text in sources.items() if key in translations)
    )


def judged(
    cases: list[Case], batch: int, ratios: dict[str, float | None]
) -> Iterator[tuple[Case, list[Finding]]]:
    for start in range(0, len(cases), batch):
        part = cases[start : start + batch]
        expectation = Expectation(*map(language, part[0].pair.split("-", 1)), ratios.get(part[0].pair))
        findings = check_batch([Segment(c.source) for c in part], [c.translation for c in part], expectation)
        yield from (both for both in zip(part, findings, strict=True) if both[0].counted)


def print_detection(root: Path, pairs: list[str]) -> None:
    """`detect_language` on each human-written line alone, and on runs of ten."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    texts = {}
    for pair in pairs:
        source, target = pair.split("-")
        cases = Wmt(root, pair).references.values()
        texts |= {source: [case.source for case in cases], target: [case.translation for case in cases]}
    for base, written in texts.items():
        samples = [("one line", [text]) for text in written]
        samples += [("ten lines", written[start : start + 10]) for start in range(0, len(written), 10)]
        for name, sample in samples:
            detected = detect_language(sample)
            tallies[name]["unsure" if not detected else "right" if detected.base == base else "wrong"] += 1
    for name, tally in tallies.items():
        rates = (
            f"{outcome} {tally[outcome] / tally.total():.1%}" for outcome in ("right", "unsure", "wrong")
        )
        print(f"Language of {name} ({tally.total():,}):", ", ".join(rates))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wmt", type=Path, help="a checkout of wmt-conference/wmt24-news-systems")
    parser.add_argument("--held-out", action="store_true", help="the pairs that no threshold was set on")
    parser.add_argument(
        "--own-ratio", action="store_true", help="as in a job that has learnt its length ratio"
    )
    parser.add_argument("--catalogs", type=Path, help="compiled gettext catalogues, by language")
    parser.add_argument("--locale", nargs=3, action="append", default=[], metavar=("LANG", "EN_JSON", "JSON"))
    parser.add_argument(
        "--show", help="print the misjudged cases of the sets whose name starts so, and no others"
    )
    arguments = parser.parse_args()

    pairs = HELD_OUT if arguments.held_out else TUNED
    sets = [found for pair in pairs for found in wmt_sets(arguments.wmt, pair)]
    for target, *paths in arguments.locale:
        sets.append(("good: app strings", locale_cases(target, *map(Path, paths)), BATCH))
    if arguments.catalogs:
        sets += [("good: gettext catalogues", cases, BATCH) for cases in catalog_cases(arguments.catalogs)]

    ratios = {
        pair: length_ratio(case[1:3] for case in Wmt(arguments.wmt, pair).references.values())
        for pair in (pairs if arguments.own_ratio else [])
    }
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for name, cases, batch in sets:
        if not name.startswith(arguments.show or ""):
            continue
        listed, started = list(cases), time.process_time()
        for case, findings in judged(listed, batch, ratios):
            errors = [finding for finding in findings if finding.severity == "error"]
            tallies[name].update(["n", "error" if errors else "warning" if findings else "clean"])
            if arguments.show and bool(errors) == name.startswith("good"):
                print(case.pair, *(f"{f.check}: {f.message}" for f in errors or findings), sep=" | ")
                print(f"    {case.source[:300]}\n    {case.translation[:300]}")
        tallies[name]["ms"] += round(1000 * (time.process_time() - started))
    print("| Set | Segments | Error | Warning only | CPU s |\n|---|--:|--:|--:|--:|")
    for name, tally in sorted(tallies.items()):
        if n := tally["n"]:
            rates = f"{tally['error'] / n:.2%} | {tally['warning'] / n:.2%}"
            print(f"| {name} | {n:,} | {rates} | {tally['ms'] / 1000:.1f} |")
    if not arguments.show:
        print_detection(arguments.wmt, pairs)


if __name__ == "__main__":
    main()
