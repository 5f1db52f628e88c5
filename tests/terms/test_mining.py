from glossweave.terms.mining import mine_candidates
from glossweave.text.languages import language

STORY = [
    "When Orla reached Quillhaven, the harbour was dark. She asked for Mr. Tebbit.",
    "“Well,” said Mr. Tebbit, “the <g1>astrolabe</g1> is gone, and Quillhaven’s luck with it.”",
    'Then Orla laughed. <x1 is="Hidden Hidden Hidden"/> When the astrolabe turned up, nobody told Orla.',
    "Well before dawn the Tebbits took the astrolabe to Lady Vane, and Lady Vane thanked Tebbit on Monday.",
    "The boat left on Monday " + "and on " * 60 + "to Farrow and back from Farrow " + "and so on " * 30,
]


def mined(texts, tag, limit=50):
    return {candidate.text: candidate for candidate in mine_candidates(texts, tag and language(tag), limit)}


def test_names_and_domain_terms_but_not_sentence_openers():
    found = mined(STORY, "en")
    assert set(found) == {"Orla", "Quillhaven", "Tebbit", "Mr. Tebbit", "Lady Vane", "Farrow", "astrolabe"}
    assert (found["Orla"].count, found["Quillhaven"].count) == (3, 2)
    assert list(mined(STORY, None, 2)) == ["Tebbit", "Orla"]


def test_each_passage_is_short_plain_and_shows_its_candidate():
    for text, _, context in mined(STORY, "en").values():
        assert text in context and "<" not in context and len(context.split()) <= 30


def test_german_names_come_before_nouns():
    texts = ["Am Morgen ging Gregor in das Zimmer, und die Tür fiel hinter Gregor zu."] * 6
    found = list(mined([*texts, "Die Tür zum Zimmer blieb offen."] * 2, "de"))
    assert found[0] == "Gregor"


def test_inflected_names_count_together():
    found = mined(["Вчера пришёл Раскольников, и все ждали Раскольникова.", "Так сказал Раскольников."], "ru")
    assert [(text, count) for text, count, _ in found.values()] == [("Раскольников", 3)]


def test_chinese_names_are_found_whole():
    texts = ["却说林黛玉进了大观园。", "宝钗见林黛玉不语，便出大观园去。", "众人问林黛玉何在，都往大观园寻。"]
    assert set(mined(texts, "zh")) == {"林黛玉", "大观园"}


def test_japanese_names_are_katakana_or_carry_an_honorific():
    texts = ["田中さんはジョバンニに会いました。", "それからジョバンニは田中さんとうちへかえりました。"]
    assert set(mined(texts, "ja")) == {"田中", "ジョバンニ"}


def test_nothing_to_find():
    assert mined([], "en") == mined(["<x1/>", "a"], "zh") == {}
