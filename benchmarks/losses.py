"""How often the checks catch one lost sentence or one wrong number. docs/checks.md has the method.

python benchmarks/losses.py WMT24_CHECKOUT [--held-out] [--fit] [--numbers] [--time] [--show SET]
"""

import argparse
import random
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from calibrate_checks import BATCH, HELD_OUT, TUNED, Case, Wmt
from sentencex import segment

from glossweave.checks import Expectation, check, check_batch, length_ratio
from glossweave.checks.identify import model_scores
from glossweave.checks.length import expected_ratio
from glossweave.checks.lexicon import Lexicon
from glossweave.checks.prose import Prose, size
from glossweave.checks.sentences import evidence, gaps, learn
from glossweave.text.languages import language
from glossweave.text.segments import Segment
from glossweave.text.tokens import count_tokens

# Two strong systems that seldom refuse or remark, and how many lines make one run of each.
SYSTEMS = {"GPT-4": 128, "Unbabel-Tower70B": 10_000}
ERRORS, DOUBTS = 0.002, 0.03  # the shares of good segments that the thresholds let through
# Scale words, each with one that a careless translator might write for it.
SLIPS = {
    "Millionen": "Milliarden", "Milliarden": "Billionen", "millones": "billones", "milion": "miliard",
    "miliard": "bilion", "миллион": "миллиард", "миллиард": "триллион", "мільйон": "мільярд",
    "мільярд": "трильйон", "тисяч": "мільйон", "млн": "млрд", "млрд": "млн", "milljón": "milljarð",
    "milljarð": "billjón", "मिलियन": "लाख", "बिलियन": "करोड़", "लाख": "मिलियन",
    "万": "億", "億": "万", "亿": "万",
}  # fmt: skip


def is_long(sentence: str) -> bool:
    return size("".join(filter(str.isalpha, sentence))) >= 50


def with_faults(cases: list[Case]) -> Iterator[dict[str, str]]:
    """Each translation as it is, less one sentence, and with a sentence of a paragraph nearby."""
    rng = random.Random(0)
    split = [list(segment(case.pair[3:], case.translation)) for case in cases]
    for n, (case, own) in enumerate(zip(cases, split, strict=True)):
        versions = {"good": case.translation}
        if len(own) > 1 and (long := [k for k, sentence in enumerate(own) if is_long(sentence)]):
            k = rng.choice(long)
            versions["dropped"] = "".join(own[:k] + own[k + 1 :]).strip()
        around = (s for near in split[max(0, n - 3) : n + 4] if near is not own for s in near)
        foreign = [sentence for sentence in around if is_long(sentence) and Prose.of(sentence).finished]
        if foreign and n % 2 and len(case.source) >= 80 and Prose.of(case.translation).finished:
            k = rng.randint(0, len(own))
            versions["invented"] = " ".join(map(str.strip, [*own[:k], rng.choice(foreign), *own[k:]]))
        yield versions


def as_a_run(cases: list[Case], lines: int) -> Iterator[tuple[range, Expectation]]:
    """Each reply's lines, with what a run would have learnt from the replies before it."""
    for first in range(0, len(cases), lines):
        lexicon = Lexicon()
        expectation = Expectation(*map(language, cases[0].pair.split("-")), lexicon=lexicon)
        for start in range(first, min(first + lines, len(cases)), BATCH):
            yield range(start, min(start + BATCH, len(cases))), expectation
            latest = [case[1:3] for case in cases[max(first, start - 44) : start + BATCH]]
            expectation = replace(expectation, ratio=length_ratio(latest) or expectation.ratio)
            learn(lexicon, latest, expected_ratio(expectation))


def trials(wmt: Wmt, people: bool) -> Iterator[tuple[str, Case, Expectation]]:
    for system, lines in SYSTEMS.items():
        cases = list(wmt.of(wmt.systems[system]).values())
        versions = list(with_faults(cases))
        for reply, expectation in as_a_run(cases, lines):
            for n in reply:
                for name, text in versions[n].items():
                    yield name, cases[n]._replace(translation=text), expectation
    cases = list(wmt.references.values()) if people else []
    for reply, expectation in as_a_run(cases, 10_000):
        yield from (("good, by people", cases[n], expectation) for n in reply)


def number_trials(wmt: Wmt) -> Iterator[tuple[str, Case, Expectation]]:
    """One number of each translation with a wrong magnitude, decimal point or sign."""
    expectation = Expectation(*map(language, wmt.pair.split("-")))
    slips = re.compile(rf"(?<=\d)( ?)({'|'.join(SLIPS)})")
    for case in (case for system in SYSTEMS for case in wmt.of(wmt.systems[system]).values()):
        source, text = case.source, case.translation
        if not re.search(r"\d", source):
            continue
        wrong = {"scale word": slips.sub(lambda word: word[1] + SLIPS[word[2]], text, count=1)}
        if decimal := re.search(r"(?<![\d.,])(\d+)[.,](\d\d?)(?![.,]?\d)", source):
            same = rf"(?<![\d.,]){decimal[1]}[.,]{decimal[2]}(?!\d)"
            wrong["decimal point"] = re.sub(same, decimal[1] + decimal[2], text, count=1)
        alone = r"(?<![\dA-Za-z.,:/–-]){}(?![.,:/–-]?\d|[A-Za-z])"
        numbers = re.findall(alone.format("[1-9][0-9]{0,2}"), source)
        if shared := next((n for n in numbers if re.search(alone.format(n), text)), None):
            wrong["a zero more"] = re.sub(alone.format(shared), f"{shared}0", text, count=1)
            signed = [re.sub(alone.format(shared), f" -{shared}", side, count=1) for side in (source, text)]
            yield "sign lost", case._replace(source=signed[0]), expectation
            wrong["sign added"] = signed[1]
        yield from (
            (name, case._replace(translation=t), expectation) for name, t in wrong.items() if t != text
        )


def fit(root: Path) -> None:
    """Prints the weights and thresholds of checks/sentences.py."""
    rows, faulty, owners = [], [], []
    sets = (trial for pair in TUNED for trial in trials(Wmt(root, pair), people=False))
    good = 0
    for name, case, expectation in sets:
        lost, added = gaps(Prose.of(case.source), Prose.of(case.translation or "."), expectation)
        good += name == "good"
        for gap in filter(None, {"good": (lost, added), "dropped": (lost,), "invented": (added,)}[name]):
            rows.append(evidence(gap))
            faulty.append(name != "good")
            owners.append(good - 1)
    x, y = np.array(rows), np.array(faulty)
    weights = np.zeros(x.shape[1])
    for _ in range(20):  # Newton's method
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve(x.T @ (x * (p * (1 - p))[:, None]), x.T @ (y - p))
    worst = np.full(good, -99.0)
    np.maximum.at(worst, np.array(owners)[~y], (x @ weights)[~y])
    print("Weights:", weights.round(2), "Thresholds:", np.quantile(worst, [1 - ERRORS, 1 - DOUBTS]).round(1))


def print_time(wmt: Wmt) -> None:
    cases = list(wmt.of(wmt.systems["GPT-4"]).values())
    tokens = sum(count_tokens(case.source) for case in cases)
    model_scores("Some runs load the language model, once.")
    started = time.process_time()
    for reply, expectation in as_a_run(cases, len(cases)):
        check_batch(
            [Segment(cases[n].source) for n in reply], [cases[n].translation for n in reply], expectation
        )
    seconds = (time.process_time() - started) * 100_000 / tokens
    print(f"{wmt.pair}: {seconds:.1f} CPU s for 100,000 source tokens, scaled from {tokens:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wmt", type=Path, help="a checkout of wmt-conference/wmt24-news-systems")
    parser.add_argument("--held-out", action="store_true", help="the pairs that no threshold was set on")
    parser.add_argument(
        "--fit", action="store_true", help="set the weights and thresholds on the tuned pairs"
    )
    parser.add_argument("--numbers", action="store_true", help="wrong numbers instead of sentences")
    parser.add_argument("--time", action="store_true", help="the CPU time of all checks, with learning")
    parser.add_argument("--show", help="print the misjudged cases of the sets whose name starts so")
    arguments = parser.parse_args()
    if arguments.fit:
        return fit(arguments.wmt)
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for pair in HELD_OUT if arguments.held_out else TUNED:
        wmt = Wmt(arguments.wmt, pair)
        if arguments.time:
            print_time(wmt)
            continue
        for name, case, expectation in number_trials(wmt) if arguments.numbers else trials(wmt, people=True):
            findings = check(Segment(case.source), case.translation, expectation)
            findings = [finding for finding in findings if finding.check == "number" or not arguments.numbers]
            verdict = findings[0].severity if findings else "clean"
            for scope in (pair, "all"):
                tallies[name, scope].update(["n", verdict])
            if name.startswith(arguments.show or "\0") and (verdict == "error") == name.startswith("good"):
                print(pair, name, *(f"{f.check}: {f.message}" for f in findings), sep=" | ")
                print(f"    {case.source}\n    {case.translation}")
    for (name, scope), tally in sorted(tallies.items()):
        errors, found = tally["error"] / tally["n"], 1 - tally["clean"] / tally["n"]
        print(f"| {name} | {scope} | {tally['n']:,} | {errors:.2%} errors | {found:.2%} with warnings |")
    return None


if __name__ == "__main__":
    main()
