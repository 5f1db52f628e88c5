"""How often term verification objects to a good human translation, and how often it catches a respelt name.

    python benchmarks/departures.py DATA [--show]
    python benchmarks/departures.py ru_gsd-ud-test.conllu

DATA is the folder that holds the files named in departures.json. The glossaries there are model-labelled:
each gives the rendering that a translation mostly uses. So is the list of false departures.

Given a Universal Dependencies treebank instead, it verifies each inflected noun against its own lemma.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from glossweave.scoring import align
from glossweave.terms.consistency import term_consistency
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.terms.words import words_of
from glossweave.text import markup
from glossweave.text.languages import language

ALPHABETS = [
    "abcdefghiklmnoprstuvwyz",
    "абвгдеиклмнопрстуфэ",
    "アイウエオカキクサシスタテトナニハフマミラリルレ",
]


def respelt(name: str, generator: random.Random) -> str:
    """With one letter, other than the first, changed, added or dropped."""
    place = generator.choice([index for index in range(1, len(name)) if name[index].isalpha()])
    alphabet = min(ALPHABETS, key=lambda letters: abs(ord(letters[0]) - ord(name[place].lower())))
    letter = generator.choice(alphabet.replace(name[place].lower(), ""))
    return name[:place] + generator.choice([letter, letter + name[place], ""]) + name[place + 1 :]


def count_catches(
    pairs: list[tuple[str, str]], record: TermRecord, tally: Counter[str], seed: str = ""
) -> None:
    generator = random.Random(seed or 1)
    for source, translation in pairs:
        departing = [departure.term for departure in record.departures(source, translation)]
        for term in record.verifiable(source):
            text = words_of(translation)
            forms = record.rendering(term).forms(text)
            if term.kind == "term" or term in departing or not forms:
                continue
            name = markup.escape(text.text(*forms[0]))
            if translation.count(name) == len(forms):
                wrong = translation.replace(name, respelt(name, generator), 1)
                trials = {
                    "alone": (source, wrong),
                    "beside": (f"{source} {source}", f"{translation} {wrong}"),
                }
                tally["respelt"] += 1
                for trial, pair in trials.items():
                    tally[trial] += term in [departure.term for departure in record.departures(*pair)]


def main(data: Path, show: bool) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    english = language("en")
    for case in json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8")):
        target, tally = language(case["language"]), tallies[case["language"]]
        files = align(
            data / case["source"], data / case["translation"], target=target, source_language=english
        )
        texts = zip((segment.text for segment in files.segments), files.translations, strict=True)
        # A string that nobody has translated yet is no translation.
        pairs = [
            (source, text)
            for source, text in texts
            if text and (text != markup.bare(source) or " " not in text)
        ]
        terms = [
            Term(source=source, target=rendering or source, kind=kind)
            for kind in ("person", "place", "product", "organisation", "term")
            for source, _, rendering in (
                entry.partition("=") for entry in case.get(kind, "").split(", ") if entry
            )
        ]
        record = TermRecord(terms, english, target)
        for use in term_consistency(pairs, record).terms:
            group = "terms" if use.term.kind == "term" else "names"
            tally[group] += len(use.mentions)
            for source, translation in (pairs[index] for index in use.departures):
                false = any(label in translation for label in case.get("false", {}).get(use.term.source, []))
                tally.update([f"{group} departing", *[f"{group} false"] * false])
                if show:
                    print(f"{'FALSE ' * false}{use.term.source}={use.term.target} | {source} | {translation}")
        count_catches(pairs, record, tally)
    for tag, tally in tallies.items():
        print(tag, dict(sorted(tally.items())))


def treebank(path: Path) -> None:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    target = language(path.name.partition("_")[0])
    for tag, source, kind in (("PROPN", "Name", "person"), ("NOUN", "word", "term")):
        words = {(row[1], row[2].replace("#", "")) for row in rows if row[3:4] == [tag]}
        inflected = [pair for pair in words if "".join(pair).isalpha() and pair[0].lower() != pair[1].lower()]
        departing = sum(
            bool(
                TermRecord([Term(source=source, target=lemma, kind=kind)], None, target).departures(
                    source, form
                )
            )
            for form, lemma in inflected
        )
        print(f"{tag}: {departing} of {len(inflected)} inflected forms depart")
    tally: Counter[str] = Counter()
    for form, lemma in sorted({(row[1], row[2]) for row in rows if row[3:4] == ["PROPN"]}):
        if form.isalpha() and len(form) > 2:
            record = TermRecord([Term(source="Name", target=lemma, kind="person")], None, target)
            count_catches([("Name", f"a {form}")], record, tally, form)
    print(dict(tally))


if __name__ == "__main__":
    given = Path(sys.argv[1])
    treebank(given) if given.is_file() else main(given, "--show" in sys.argv)
