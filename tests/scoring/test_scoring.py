import json
import random

import pytest

from glossweave.errors import InputError
from glossweave.scoring import align, evaluate, name_scores, write_comet_files
from glossweave.terms.consistency import term_consistency
from glossweave.terms.record import TermRecord
from glossweave.terms.term import Term
from glossweave.text.languages import language

EN, DE = language("en"), language("de")
SOURCE = [
    "In the morning Orla walked down to the harbour, and she asked for the boat.",
    "Nobody in the town had seen it, so Orla went to the house of old Tebbit.",
    "It was raining again, and the streets were as empty as they had ever been.",
    "When he opened the door, Tebbit said that the boat had sunk in the night.",
    "That was the last time that Orla ever spoke of the sea to any of them.",
]
GERMAN = [
    "Am Morgen ging Orla zum Hafen hinunter, und sie fragte nach dem Boot.",
    "Niemand in der Stadt hatte es gesehen, also ging Orla zum Haus des alten Tebbit.",
    "Es regnete wieder, und die Straßen waren so leer wie eh und je.",
    "Als er die Tür öffnete, sagte Tebbit, dass das Boot in der Nacht gesunken sei.",
    "Das war das letzte Mal, dass Orla mit einem von ihnen über das Meer sprach.",
]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        text = json.dumps(content) if isinstance(content, dict) else "\n\n".join(content) + "\n"
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_term_consistency_lists_the_segments_of_enforced_terms():
    orla = Term(source="Orla", target="Orla", kind="person", origin="learnt")
    advice = Term(source="boat", target="Kahn", origin="learnt")
    record = TermRecord([orla, advice], EN, DE)
    held = term_consistency(
        zip(SOURCE, [GERMAN[0], None, *GERMAN[2:4], "Das war Orlah."], strict=True), record
    )
    [use] = held.terms
    assert (use.term, use.mentions, use.departures, use.rivals) == (orla, [0, 4], [4], {4: "Orlah"})
    assert held.share == 0.5
    assert term_consistency([], record).share is None


def test_a_good_translation_with_its_languages_detected(write):
    scores = evaluate(write("a.txt", SOURCE), write("b.txt", GERMAN), reference=write("r.txt", GERMAN))
    assert (scores.source_language, scores.target_language, scores.segments) == ("en", "de", 5)
    assert (scores.problems, scores.terms) == ([], None)
    assert (scores.names.ltcr_1, scores.names.compared, scores.names.untranslated) == (1, 3, 5)
    assert scores.chrf.score == pytest.approx(100) == scores.bleu.score
    assert "tok:13a" in scores.bleu.signature and "nc:6" in scores.chrf.signature


def test_gaps_terms_and_names_of_a_poor_translation(write):
    poor = [
        *GERMAN[:2],
        SOURCE[2],
        "Als er die Tür öffnete, sagte er, der Kahn sei in der Nacht gesunken.",
        GERMAN[4].replace("Orla", "Orlah"),
    ]
    scores = evaluate(
        write("a.txt", SOURCE),
        write("b.txt", poor),
        target=DE,
        reference=write("r.txt", GERMAN),
        glossary=write("g.json", {"boat": "Boot", "Orla": "Orla"}),
    )
    assert [(problem.line, problem.check) for problem in scores.problems] == [
        (5, "gap"),
        (7, "term"),
        (9, "term"),
    ]
    assert (scores.gaps, scores.terms.mentions, scores.terms.accuracy) == (1, 5, pytest.approx(0.6))
    names = scores.names
    assert (names.ltcr_1, names.ltcr_1f, names.omitted) == (0.5, 1, 1)
    assert names.varying == {"Orla": {"Orla": 2, "Orlah": 1}}
    assert 50 < scores.chrf.score < 90


def test_files_that_do_not_align(write):
    with pytest.raises(InputError, match=r"4 segments for 5"):
        evaluate(write("a.txt", SOURCE), write("b.txt", GERMAN[:2] + GERMAN[3:]))
    with pytest.raises(InputError, match="probably from line 5 "):
        evaluate(write("a.txt", [*SOURCE[:2], "Yes.", *SOURCE[3:]]), write("b.txt", GERMAN[:2] + GERMAN[3:]))
    with pytest.raises(InputError, match="--to"):
        evaluate(write("a.txt", ["Yes"]), write("b.txt", ["Ja"]))


def test_placeholders_may_move_but_not_vanish(write):
    source = write("a.md", ["Now run `make` in the **top** folder.", "Then open `out` and look at it."])
    translation = write(
        "b.md", ["Führe nun im **obersten** Ordner `make` aus.", "Öffne es dann und sieh es an."]
    )
    scores = evaluate(source, translation, target=DE, source_language=EN)
    assert [(problem.segment, problem.check) for problem in scores.problems] == [(1, "placeholder")]
    assert scores.failed == 1


def test_a_catalog_holds_both_sides_and_names_its_language(write):
    catalog = write(
        "de.po",
        ['msgid ""\nmsgstr "Language: de_AT\\n"', 'msgid "Save"\nmsgstr "Sichern"', 'msgid "New"\nmsgstr ""'],
    )
    scores = evaluate(catalog, catalog)
    assert (scores.target_language, scores.segments, scores.gaps) == ("de-AT", 2, 1)


def test_locale_files_are_aligned_by_key(write, tmp_path):
    source = write(
        "en.json", {"by": "A {title} by {author}", "hi": "Hello {name}!", "save": "Save", "new": "New"}
    )
    translation = write("de.json", {"new": "Neu", "hi": "Hallo {Name}!", "by": "Von {author} ein {title}"})
    reference = write("ref.json", {"save": "Speichern", "new": "Neu"})
    scores = evaluate(source, translation, target=DE, source_language=EN)
    assert {(problem.key, problem.check) for problem in scores.problems} == {
        ("hi", "placeholder"),
        ("save", "gap"),
    }
    paths = write_comet_files(align(source, translation, target=DE, reference=reference), tmp_path / "comet")
    assert {path.name: path.read_text() for path in paths} == {
        "src.txt": "Save\nNew\n",
        "mt.txt": "\nNeu\n",
        "ref.txt": "Speichern\nNeu\n",
    }
    with pytest.raises(InputError, match="exists already"):
        write_comet_files(align(source, translation, target=DE), tmp_path / "comet")
    with pytest.raises(InputError, match="none of the source's keys"):
        evaluate(source, write("other.json", {"x": "Etwas"}), target=DE)


@pytest.mark.parametrize(
    ("tags", "frames", "names", "inflected", "respelt"),
    [
        (
            ("en", "ru"),
            ("And so {} left.", "И вот {} ушёл."),
            {"Tebbit": "Теббит", "Orla": "Орла", "Vane": "Вейн"},
            "Теббитом",
            "Тебит",
        ),
        (
            ("en", "ja"),
            ("And so {} left.", "そして{}は去った。"),
            {"Tebbit": "テビット", "Orla": "オーラ", "Vane": "ヴェイン"},
            "テビット",
            "テベット",
        ),
        (
            ("en", "zh"),
            ("And so {} left.", "于是{}就走了。"),
            {"Tebbit": "特比特", "Orla": "奥拉", "Vane": "韦恩"},
            "特比特",
            "泰比特",
        ),
        (
            ("zh", "en"),
            ("于是{}就去了。", "And so {} left."),
            {"刘备": "Liu Bei", "曹操": "Cao Cao", "孙权": "Sun Quan"},
            "Liu Bei",
            "Liu Pei",
        ),
    ],
)
def test_renderings_are_found_across_scripts(tags, frames, names, inflected, respelt):
    first = next(iter(names))
    mentions = [*names.items()] * 8 + [(first, inflected), (first, respelt), (first, "")]
    later = mentions[3:]
    random.Random(1).shuffle(later)
    pairs = [
        (frames[0].format(name), frames[1].format(rendering)) for name, rendering in [*mentions[:3], *later]
    ]
    scores = name_scores(pairs, *map(language, tags))
    assert scores.varying == {first: {names[first]: 9, respelt: 1}}
    assert (scores.ltcr_1, scores.omitted, scores.untranslated) == (22 / 23, 1, 0)


def test_names_left_in_their_own_script_are_untranslated():
    pairs = [("于是曹操就去了。", "And so 曹操 left."), ("只见曹操来了。", "Then 曹操 came.")]
    assert name_scores(pairs, language("zh"), EN).untranslated == 2
