"""Runs the real model. Its words may differ between processors, so mostly structure is tested."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import huggingface_hub
import pytest
from sacrebleu import corpus_chrf

from glossweave.checks import Expectation, check, check_form
from glossweave.errors import InputError, Stopped
from glossweave.models.local import LocalEngine, files, require_pair
from glossweave.terms.term import Term
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.segments import Segment

ENGLISH, GERMAN, FRENCH, ROMANIAN = map(language, ["en", "de", "fr", "ro"])
PARALLEL = [
    ("The library opens at nine in the morning.", "Die Bibliothek öffnet um neun Uhr morgens."),
    ("Our neighbours have bought a new car.", "Unsere Nachbarn haben ein neues Auto gekauft."),
    ("The children are playing in the garden.", "Die Kinder spielen im Garten."),
    ("Please send me the report before Friday.", "Bitte senden Sie mir den Bericht vor Freitag."),
    ("The train was late because of the storm.", "Der Zug hatte wegen des Sturms Verspätung."),
    ("She has worked in this city for ten years.", "Sie arbeitet seit zehn Jahren in dieser Stadt."),
    ("The water is too cold for swimming.", "Das Wasser ist zu kalt zum Schwimmen."),
    ("We need more time for this decision.", "Wir brauchen mehr Zeit für diese Entscheidung."),
]
SOURCES, REFERENCES = zip(*PARALLEL, strict=True)


@pytest.fixture(scope="module")
def engine():
    return LocalEngine()


@pytest.fixture
def translate(engine):
    return lambda text, target=GERMAN, **options: engine.translate([text], target, **options)[0].text


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_):
        raise ConnectionError("no route\nand more")

    monkeypatch.setattr(files, "hf_hub_download", refuse)


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache" / "models"


@pytest.mark.parametrize("attempt", [0, 1, 2])
def test_a_paragraph_keeps_every_sentence(translate, attempt):
    draft = translate(" ".join(SOURCES), attempt=attempt)
    assert draft.count(".") == len(SOURCES)
    assert corpus_chrf([draft], [[" ".join(REFERENCES)]]).score > 65


def test_threads_get_their_own_drafts(engine):
    targets = [GERMAN, FRENCH, ROMANIAN] * 2
    with ThreadPoolExecutor(8) as pool:
        drafts = list(pool.map(lambda target: engine.translate(SOURCES[:3], target), targets))
    for own, word in zip(drafts, ["Kinder", "enfants", "Copiii"] * 2, strict=True):
        assert word in own[2].text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('Open <x1 is="a.txt"/> and read <g2>the report</g2>.', r"\w <x1/> und .*<g2>\w.*Bericht</g2>"),
        ("<g1>The house is big. The garden is small.</g1>", r"^<g1>Das Haus .*\. Der Garten .*\.</g1>$"),
        ("See <g1>the garden</g1><x2/> in summer.", r"Garten</g1><x2/>"),
        ("The image is <x1/>px wide.", r" <x1/>px "),
        ("Water is H<g1>2</g1>O.", r"Wasser .* H<g1>2</g1>O\.$"),
        ("<g1>T</g1>he house is big.", r"^<g1>Das</g1> Haus"),
        ("It is true.<x1/> The house is big.", r"\.<x1/> Das Haus"),
        ('Good morning<x1 is="&lt;br&gt;"/>Good evening', r"^Guten Morgen<x1/>Guten Abend$"),
        ('The house is big. <x1 is="cue"/> It is old <x2 is="cue"/> ...', r"groß\. <x1/> \w+ ist alt <x2/>"),
        ("‘The house is big,’ she said.", r"^„Das Haus ist groß“, sagte sie\.$"),
        ('The screen is 5" wide.', r'Bildschirm.* 5"'),
        ("The X1 is older than <x1/>.", r" X1 .* <x1/>"),
        ("The house is _very_ big.", r" _sehr_ "),
        ("“The house is big,” said she.", r"^„Das Haus ist groß“, sagte sie\.$"),
        ("The house is big; but the garden is small.", r"; [a-z]"),
        ("Questions &amp; answers for a &lt; b", r"^Fragen .* &lt; b$"),
        ("🚀 We met Çelik in 東京 and paid for 5 m².", r"^🚀 .*Çelik.*東京.*5 m²"),
        ("The doctors in Austria want changes.", r"Ärzte in Österreich"),
        ("THE CHILDREN ARE PLAYING IN THE GARDEN.", r"^DIE KINDER SPIELEN IM GARTEN\.$"),
        ("<x1/> 42", r"^<x1/> 42$"),
        ("", r"^$"),
    ],
)
def test_markup_and_characters_come_through(translate, source, expected):
    assert re.search(expected, translate(source))


def test_letters_outside_the_vocabulary_are_spelt(translate):
    assert "Noël" in translate("We will come at Christmas.", FRENCH)
    assert translate("Countries are big.", ROMANIAN).startswith("Țările")


def test_a_sentence_is_translated_across_its_cues(translate):
    source = 'Our neighbours <x1 is="cue"/> have bought <x2 is="cue"/> a new car.'
    draft = translate(source)
    assert not check_form(Segment(source, kind="cue", ordered=("x1", "x2")), draft)
    assert draft.endswith("gekauft.")


def test_a_term_is_forced_in_any_cue(translate):
    draft = translate(
        'It is late. <x1 is="cue"/> We sold the Apple.', terms=[Term(source="sold", target="sold")]
    )
    assert re.search(r"spät\. <x1/> .*sold", draft)


def test_a_very_long_sentence_is_whole(translate):
    source = ", and ".join(f"the farmer from house {number} sold his apples" for number in range(100, 130))
    assert re.findall(r"\d+", translate(source)) == re.findall(r"\d+", source)


def test_a_later_attempt_differs_and_passes_the_checks(engine):
    source = (
        "The train was late because of the storm, and so we missed the concert, which had begun at eight."
    )
    drafts = [engine.translate([source], GERMAN, attempt=attempt)[0].text for attempt in range(3)]
    assert len(set(drafts)) > 1
    assert not any(check(Segment(source), draft, Expectation(ENGLISH, GERMAN)) for draft in drafts)


def test_pieces_are_the_last_resort_and_raise_doubt(engine, monkeypatch):
    hypotheses = engine.model.hypotheses

    def without_stand_ins(sentences, *settings):
        return hypotheses([re.sub(r"(X|ZQ)\d", "", sentence) for sentence in sentences], *settings)

    monkeypatch.setattr(engine.model, "hypotheses", without_stand_ins)
    broken, sound = engine.translate(["The house <x1/> the garden", SOURCES[0]], GERMAN)
    assert re.fullmatch(r"Das Haus <x1/> \w+ Garten", broken.text)
    assert "pieces" in broken.doubt
    assert not sound.doubt


def test_any_markup_comes_back_well_formed(engine):
    chance = random.Random(3)
    words = ["the", "house", "is", "Big", "not", "“", "”", ".", ",", ";", "(", "]", "é", "X1", "&amp;", "_a_"]

    def tagged(numbers, depth):
        for _ in range(chance.randint(1, 4)):
            number, kind = next(numbers), chance.random()
            if kind < 0.2 and depth:
                yield f"<g{number}>{''.join(tagged(numbers, depth - 1))}</g{number}>"
            else:
                yield f"<x{number}/>" if kind < 0.35 else chance.choice(words)
            yield chance.choice(["", " ", " "])

    sources = ["We saw " + "".join(tagged(iter(range(1, 999)), 2)).strip() for _ in range(40)]
    terms = [Term(source="house", target="Hütte")]
    for source, draft in zip(sources, engine.translate(sources, GERMAN, terms), strict=True):
        assert not check_form(Segment(source), draft.text), source
        assert "⁇" not in draft.text


def test_terms_are_obeyed(translate):
    terms = [
        Term(source="car", target="Kraftwagen"),
        Term(source="Apple Tree", target="Apple Tree", kind="product"),
        Term(source="report", target="Q&A <Übersicht>"),
    ]
    draft = translate(
        "The car is red and the <g1>cars</g1> are old. Apple Tree wrote the report.", terms=terms
    )
    assert draft.count("Kraftwagen") == 2
    assert "Apple Tree" in draft
    assert "Q&A <Übersicht>" in markup.plain(draft)
    assert markup.marks(draft) == ["g1", "/g1"]


def test_a_term_that_is_there_already_is_not_forced(translate):
    source = "We gave the books to the children."
    assert translate(source, terms=[Term(source="children", target="Kinder")]) == translate(source)


@pytest.mark.parametrize(("source", "target", "named"), [("en", "es", "Spanish"), ("ja", "de", "Japanese")])
def test_an_unknown_pair_names_the_ways_forward(source, target, named):
    with pytest.raises(InputError, match=f"{named}.*OPENAI_API_KEY.*--base-url and --model"):
        require_pair(language(source), language(target))


def test_without_the_extra_it_imports_and_says_how_to_install():
    script = """
import sys
sys.modules.update(dict.fromkeys(["ctranslate2", "huggingface_hub", "safetensors", "sentencepiece"]))
from glossweave.text.languages import language
from glossweave.models.local import require_pair
require_pair(None, language("de-AT"))
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert re.search("InputError: .*clone.*--extra local", run.stderr)


def test_a_warm_start_needs_no_network(engine, offline):
    assert "Kinder" in LocalEngine().translate([SOURCES[2]], GERMAN)[0].text


def test_a_failed_download_stops_with_the_cause(offline, cache):
    with pytest.raises(Stopped, match=r"t5-small \(no route\)"):
        LocalEngine()
    assert not [path for path in cache.iterdir() if path.is_dir()]


def test_a_folder_is_read_as_published_or_as_converted(offline, cache):
    paths = [huggingface_hub.hf_hub_download(files.MODEL, name) for name in files.PUBLISHED_FILES]
    drafts = LocalEngine(Path(paths[0]).parent).translate([SOURCES[2]], GERMAN)
    [converted] = [path for path in cache.iterdir() if path.is_dir()]
    assert LocalEngine(converted).translate([SOURCES[2]], GERMAN) == drafts
    assert "Kinder" in drafts[0].text


@pytest.mark.parametrize("names", [(), files.PUBLISHED_FILES, ("model.bin", "spiece.model")])
def test_a_folder_without_a_model_is_refused(names, cache, tmp_path):
    for name in names:
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match=re.escape(str(tmp_path))):
        LocalEngine(tmp_path)
