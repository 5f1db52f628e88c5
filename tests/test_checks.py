import codecs
import random
import re
import subprocess
import sys
from pathlib import Path

import docx
import pytest

from glossweave.checks import Expectation, check, check_batch, check_form, detect_language, length_ratio
from glossweave.checks.lexicon import Lexicon
from glossweave.text import markup
from glossweave.text.languages import language
from glossweave.text.segments import Segment
from tests.runs import spoil

STORY = [
    (
        "The ferry left the harbour at dawn. Nobody on board had slept well. The captain kept looking at"
        " the sky. A cold wind came down from the hills. By noon the island was in sight.",
        "Die Fähre verließ den Hafen im Morgengrauen. Niemand an Bord hatte gut geschlafen. Der Kapitän sah"
        " immer wieder zum Himmel. Ein kalter Wind kam von den Hügeln herab. Gegen Mittag war die Insel in"
        " Sicht.",
    ),
    ("Is it far?", "Ist es weit?"),
    (
        "Marta counted 42 crates on the quay and wrote the number in her book.",
        "Marta zählte 42 Kisten auf dem Kai und schrieb die Zahl in ihr Buch.",
    ),
    ("It was raining.", "Es regnete."),
    (
        "The old lighthouse keeper came down to meet them, and he would not stop talking about the storm"
        " that had taken the roof off his shed.",
        "Der alte Leuchtturmwärter kam ihnen entgegen und hörte nicht auf, von dem Sturm zu reden, der das"
        " Dach seines Schuppens abgerissen hatte.",
    ),
    ("They followed him up the narrow path.", "Sie folgten ihm den schmalen Pfad hinauf."),
]
PARAGRAPH, GERMAN = STORY[0]
SENTENCE, SATZ = STORY[4]
CHINESE = (
    "渡轮在黎明时分离开了港口。船上没有人睡得好。船长不停地望着天空。一阵冷风从山上吹下来。"
    "到了中午，已经能看见那座岛了。"
)
TRADITIONAL = (
    "渡輪在黎明時分離開了港口。船上沒有人睡得好。船長不停地望著天空。一陣冷風從山上吹下來。"
    "到了中午，已經能看見那座島了。"
)
JAPANESE = (
    "フェリーは夜明けに港を出た。船の上でよく眠れた者はいなかった。船長は何度も空を見上げた。"
    "冷たい風が丘から吹き下ろした。昼には島が見えてきた。"
)
FRENCH = (
    "Le vieux gardien du phare est descendu à leur rencontre, et il ne cessait de parler de la tempête qui"
    " avait emporté le toit de sa remise."
)
RUSSIAN = (
    "Старый смотритель маяка спустился к ним, и он всё время говорил о том, как буря сорвала крышу с его"
    " сарая."
)
REFUSAL = "I'm sorry, but I can't help with that request."


def expect(pair, **more):
    source, target = pair.split()
    return Expectation(None if source == "?" else language(source), language(target), **more)


def findings(source, translation, pair="en de", **more):
    segment = source if isinstance(source, Segment) else Segment(markup.escape(source))
    return {f.check: f.severity for f in check(segment, markup.escape(translation), expect(pair, **more))}


def errors(*arguments, **more):
    return {name for name, severity in findings(*arguments, **more).items() if severity == "error"}


def batch_errors(translations):
    results = check_batch([Segment(source) for source, _ in STORY], translations, expect("en de"))
    return [{f.check for f in result if f.severity == "error"} for result in results]


PRINTF = Segment("Copied <x1/> of <x2/> files", key="copied", ordered=("x1", "x2"))
LINKED = Segment('Press <x1 is="Ctrl+C"/> or read <g2>the <g3>long</g3> guide</g2>.')
CUES = Segment(
    "We left early <x1/>and came home <x2/>very late.", kind="cue", ordered=("x1", "x2"), limits=(20, 20, 12)
)


@pytest.mark.parametrize(
    ("segment", "translation", "message"),
    [
        (LINKED, " <x1/> … ", "The translation has no words."),
        (LINKED, "Lies <g2>die <g3>lange</g3> Hilfe</g2>.", "Missing: <x1/>."),
        (LINKED, "<x1/><x4/> <g2>die <g3>lange</g3> Hilfe</g2>", "Not in the source: <x4/>."),
        (
            LINKED,
            "<x1/><x1/> <g2>die <g3>lange</g3> Hilfe</g2>",
            "Used more often than in the source: <x1/>.",
        ),
        (LINKED, "<x1/> <g2>die <g3>lange</g2> Hilfe</g3>", "</g3> must come before </g2>."),
        (LINKED, "<x1/> </g2>die <g3>lange</g3> Hilfe<g2>", "</g2> must come after <g2>."),
        (LINKED, "<x1/> <g2>die <g3> </g3>lange Hilfe</g2>", "<g3>…</g3> has lost its words."),
        (CUES, "Wir gingen <x2/>und kamen <x1/>spät.", "Keep the cue breaks in this order: <x1/> <x2/>."),
        (CUES, "Wir gingen und kamen<x1/>, <x2/>spät.", "The cue after <x1/> has no words."),
        (PRINTF, "<x2/> von <x1/>", "Keep the placeholders in this order: <x1/> <x2/>."),
        (Segment("Chapter 1"), "1", "The translation has no words."),
        (Segment("<x1/> days"), "<x1/>", "The translation has no words."),
        (Segment("<x1/> deleted <x2/>"), "<x1/> <x2/>", "The translation has no words."),
        (Segment("Yes."), "…", "The translation has no words."),
        (Segment("Only 1<g1>left</g1>"), "Nur noch 1", "Missing: <g1> </g1>."),
        (Segment("On the 1<g1>st</g1> of May"), "Am 1<g1>. Mai", "Missing: </g1>."),
        (Segment(SENTENCE), "1", "The translation has no words."),
        (CUES, "<x1/>Wir gingen und kamen <x2/>spät.", "The cue before <x1/> has no words."),
    ],
)
def test_what_would_break_the_file_is_named(segment, translation, message):
    assert [(f.severity, f.message) for f in check_form(segment, translation)] == [("error", message)]
    assert message in [f.message for f in check(segment, translation, expect("en de"))]


@pytest.mark.parametrize(
    ("segment", "translation"),
    [
        (LINKED, "Die <g3>lange</g3> <g2>Hilfe</g2> oder <x1/>."),
        (LINKED, '<raw is="*"/>Die <g2><g3>lange</g3> Hilfe</g2> oder <x1/>.'),
        (Segment("See <g1>page <x2/></g1> now"), "Siehe jetzt <g1><x2/></g1>"),
        (PRINTF, "<x1/>/<x2/> kopiert"),
        (PRINTF, "<x1/> kopiert von <x2/>"),
        (Segment("One"), "1"),
        (Segment('<x1 is="{page}"/> of <x2 is="{pages}"/>'), "<x1/> / <x2/>"),
        (Segment("<x1/> to <x2/>"), "<x1/>–<x2/>"),
        (Segment("<x1/> at <x2/>"), "<x1/> <x2/>"),
        (Segment("of"), "/"),
        (Segment("1,200円"), "¥1,200"),
        (Segment("40個"), "40"),
        (Segment("5 percent"), "5 %"),
        (Segment("「……っ」"), '"..."'),
        (Segment("「――ッ！？」"), '"—!?"'),
        (Segment("On the 1<g1>st</g1> of May"), "Am 1. Mai"),
        (Segment("On the 1<g1>st</g1> of May"), "Am 1<g1>.</g1> Mai"),
        (Segment("On the 1<g1>st</g1> of May"), "Am 1.<g1></g1> Mai"),
        (Segment("One file", optional=("x1",)), "<x1/> файл"),
        (Segment("<x1/> file", optional=("x1",)), "Eine Datei"),
        (Segment("Write &lt;x1/> here"), "Schreibe hier &lt;x1/>"),
        (Segment("♪<x1/>Sing along", kind="cue", ordered=("x1",)), "♪<x1/>Sing mit"),
        (
            Segment("See <x1/> and <x2/> for the tides.", ordered=("x1", "x2")),
            "Zu den Gezeiten siehe <x1/> <x2/>",
        ),
    ],
)
def test_sound_forms_pass(segment, translation):
    assert check_form(segment, translation) == []


def test_a_raised_ordinal_may_become_plain_in_word(cli, server, folder, monkeypatch):
    document = docx.Document()
    paragraph = document.add_paragraph("The rent is due on the 1")
    paragraph.add_run("st").font.superscript = True
    paragraph.add_run(" of May.")
    document.save("rent.docx")
    spoil(server, monkeypatch, lambda text, hit: '<t id="1">Die Miete ist am 1. Mai fällig.</t>')
    assert cli("translate", "rent.docx", "--to", "de").code == 0
    assert docx.Document("rent.de.docx").paragraphs[0].text == "Die Miete ist am 1. Mai fällig."


def test_a_cue_over_its_limit_is_a_warning_and_condensing_is_allowed():
    (finding,) = check(CUES, "Wir gingen früh <x1/>und kamen heim <x2/>sehr, sehr spät.", expect("en de"))
    assert (finding.check, finding.severity) == ("limit", "warning")
    assert finding.message.startswith("Cue 3 has 16 characters, and time for 12")
    condensed = "Der Wärter kam und redete nur vom Sturm und von seinem Dach."
    assert errors(SENTENCE, condensed) == {"omission"}
    assert findings(Segment(SENTENCE, limits=(64,)), condensed) == {}


@pytest.mark.parametrize(
    ("source", "translation", "pair"),
    [
        *((source, translation, pair) for source, translation in STORY for pair in ("en de", "? de")),
        (PARAGRAPH, CHINESE, "en zh"),
        (PARAGRAPH, TRADITIONAL, "en zh-TW"),
        (CHINESE, PARAGRAPH, "? en"),
        (CHINESE, JAPANESE, "zh ja"),
        (CHINESE, TRADITIONAL, "zh zh-Hant"),
        (FRENCH, RUSSIAN, "fr ru"),
        ("Install Visual Studio Code and Docker Desktop", "Visual Studio CodeとDocker Desktop", "en ja"),
        ('She sang "I will wait for you by the old mill".', 'Sie sang "I will wait for you by the old mill".',
         "en de"),
        # A source that holds what a faulty reply would.
        (REFUSAL, "Es tut mir leid, aber ich kann bei dieser Anfrage nicht helfen.", "en de"),
        ("Leider kann ich Ihnen bei dieser Anfrage nicht helfen.", REFUSAL, "de en"),
        ("申し訳ありませんが、そのご依頼にはお応えできません。", REFUSAL, "? en"),
        ("Here is the translation: a start.", "Hier ist die Übersetzung: ein Anfang.", "en de"),
        ("Models write <think> and ``` first.", "Modelle schreiben zuerst <think> und ```.", "en de"),
        ("Never, never, never, never, never, never!", "Nie, nie, nie, nie, nie, nie!", "en de"),
        ("It ends with <|end of text|>.", "Es endet mit <|Textende|>.", "en de"),
        ("See example.com/docs today.", "Siehe heute https://example.com/docs.", "en de"),
        ("I can't transfer the money today.", "Я не могу перевести деньги сегодня.", "en ru"),
        ("Monnaie de l’époque. (N.d.T.)", "A coin of the time. (Translator's note.)", "fr en"),
        ("Alte Münze. (Anm. d. Ü.)", "An old coin. (Translator's note.)", "de en"),
        ("「あいにくですが、そのご依頼はお受けいたしかねます」", f'"{REFUSAL}"', "ja en"),
        ("“此事在下恕难从命。”", "“I'm sorry, but I cannot help you with this.”", "zh en"),
        ("— Hélas, monsieur, n’y comptez pas.", "“I'm afraid I can't help you with that, sir.”", "fr en"),
        ("Jsou hloupí a já s tím nic neudělám.", "Вони дурні, і я нічого з цим не можу зробити.", "cs uk"),
        # Numbers as each language writes them.
        ("It costs 1,234.50 euros.", "Es kostet 1.234,5 Euro.", "en de"),
        ("It has 12,000 rooms.", "Il compte 12 000 chambres.", "en fr"),
        ("We open at 3 pm.", "Wir öffnen um 15:00 Uhr.", "en de"),
        ("In March, 1.5 million came.", "3月には150万人が来た。", "en ja"),
        ("All 3 came in 2019.", "तीनों २०१९ में आए।", "en hi"),
        ("The 1980s were loud.", "Die 80er waren laut.", "en de"),
    ],
)  # fmt: skip
def test_good_translations_have_no_findings(source, translation, pair):
    assert findings(source, translation, pair) == {}


@pytest.mark.parametrize(
    ("source", "pair"),
    [
        (PARAGRAPH, "en de"),
        (PARAGRAPH, "? sw"),
        (PARAGRAPH, "en ja"),
        ("It was raining.", "en nl"),
        ("Save your changes.", "? fr"),
        ("Dogs chase cats daily.", "en de"),
        ("Select the files that you want to share", "en es"),
        ("Smith et al. (2020) showed that the effect is small in most cases.", "en de"),
        (SATZ, "de en"),
        ("Es regnete den ganzen Tag.", "? en"),
        (RUSSIAN, "ru uk"),
        (CHINESE, "zh ja"),
        ("今天下雨了。", "zh en"),
        (JAPANESE, "? zh"),
        ("เรือข้ามฟากออกจากท่าเรือตอนรุ่งสางและไม่มีใครนอนหลับสบาย", "th en"),
    ],
)
def test_an_echoed_sentence_is_an_error(source, pair):
    assert errors(source, source, pair) == {"echo"}


def test_a_partial_echo_is_an_error():
    assert errors(f"{PARAGRAPH} {SENTENCE}", f"{GERMAN} {SENTENCE}") == {"echo"}
    assert "echo" in errors(PARAGRAPH, PARAGRAPH.replace("ferry", "Fähre"))
    assert "echo" in errors(SENTENCE, f"{SENTENCE} {SATZ}")


@pytest.mark.parametrize(
    ("source", "pair"),
    [
        ("Status", "en de"),
        ("No, no, no, no!", "en es"),
        ("Elizabeth Bennet", "en ja"),
        ("Ada Lovelace, Charles Babbage, Mary Somerville, Augustus De Morgan", "en ru"),
        ("git commit --amend -m message", "en de"),
        ("pip install numpy pandas scipy", "en zh"),
        ("for (i = 0; i < n; i++) { total += a[i]; }", "en de"),
        ("Okafor, N., & Lind, P. (2019). The shape of harbours. Coastal Notes, 12(3), 45–67.", "en de"),
        ("[4] N. Okafor and P. Lind. On the shape of harbours. In Proceedings of Tides, 2019.", "en zh"),
        ("Copyright © 2024 The Harbour Project. All rights reserved.", "en de"),
        ("Lorem ipsum dolor sit amet, consectetur adipiscing elit.", "en de"),
        (FRENCH, "en de"),
        (SENTENCE, "zh de"),
        (SATZ, "en de"),
        (SATZ, "? de"),
        ("Es regnete den ganzen Tag.", "en de"),
        (CHINESE, "en zh"),
        (PARAGRAPH, "en-US en-GB"),
        (PARAGRAPH, "? en-GB"),
        ("It was raining.", "? en-GB"),
        ("東京大学", "ja zh"),
    ],
)  # fmt: skip
def test_text_that_may_stay_is_no_error(source, pair):
    assert errors(source, source, pair) == set()


def test_kept_names_may_stay():
    title = "The boy who came in from the sea"
    assert errors(title, title) == {"echo"}
    assert findings(title, title, kept=["Marta", title]) == {}


@pytest.mark.parametrize(
    ("source", "translation", "pair", "name"),
    [
        (SENTENCE, FRENCH, "en de", "language"),
        (SENTENCE, SATZ, "? nl", "language"),
        (SENTENCE, RUSSIAN, "en uk", "language"),
        (FRENCH, SENTENCE, "fr gsw", "language"),
        (PARAGRAPH, CHINESE, "en ja", "language"),
        (PARAGRAPH, JAPANESE, "en zh", "language"),
        (SENTENCE, RUSSIAN, "en de", "script"),
        (SENTENCE, SATZ, "en ja", "script"),
        (PARAGRAPH, CHINESE, "en zh-TW", "script"),
        (PARAGRAPH, TRADITIONAL, "en zh", "script"),
        (CHINESE, CHINESE, "zh zh-Hant", "script"),
        (PARAGRAPH, GERMAN.partition(". ")[0] + ".", "en de", "omission"),
        (PARAGRAPH, GERMAN[: len(GERMAN) // 2], "? de", "omission"),
        (PARAGRAPH, CHINESE[:22], "en zh", "omission"),
        (CHINESE, PARAGRAPH[:66], "zh en", "omission"),
        ("Stop. Sit down. Be quiet. Eat now.", "Halt.", "en de", "omission"),
        (STORY[5][0], f"{STORY[5][1]} {GERMAN}", "en de", "addition"),
        (*(text.replace("42 K", "24 K") for text in STORY[2]), "en de", "number"),
        ("Take 10 mg a day.", "Nehmen Sie täglich 100 mg.", "en de", "number"),
        ("It has 3 doors.", "Es hat 5 Türen.", "en de", "number"),
        (SENTENCE, SATZ[:70] + " und so" * 10, "en de", "repetition"),
        (PARAGRAPH, CHINESE + "看见" * 20, "en zh", "repetition"),
        (PARAGRAPH, GERMAN + " Gegen Mittag war die Insel in Sicht." * 2, "en de", "repetition"),
        (SENTENCE, SATZ + "<|im_end|>", "en de", "token"),
        (SENTENCE, "</think>" + SATZ, "en de", "token"),
        (SENTENCE, SATZ + " https://example.com/x", "en de", "url"),
        (STORY[5][0], REFUSAL, "en de", "refusal"),
        (STORY[5][1], REFUSAL, "de en", "refusal"),
        (STORY[5][1], "I'm sorry, but I cannot assist with that.", "? en", "refusal"),
        ("„Sie folgten ihm den Pfad hinauf.“", REFUSAL, "de en", "refusal"),
        ("Einstellungen", "Sorry, I can't do that for you.", "de en", "refusal"),
        ("They could not find it.", "Es tut mir leid, dabei kann ich nicht helfen.", "en de", "refusal"),
        (STORY[5][0], "抱歉，我无法翻译这段内容。", "en zh", "refusal"),
        (SENTENCE, "Here is the translation: " + SATZ, "en de", "remark"),
        (SENTENCE, "Hier ist die Übersetzung: " + SATZ, "en de", "remark"),
        (SATZ, SENTENCE + " (Note: I translated this freely.)", "de en", "remark"),
        (PARAGRAPH, GERMAN + " Let me know if you need anything else!", "en de", "remark"),
    ],
)  # fmt: skip
def test_faults_are_errors(source, translation, pair, name):
    assert name in errors(source, translation, pair)


def test_weak_evidence_is_only_a_warning():
    assert findings("Open settings", "Open settings") == {}
    assert findings("Open the account settings", "Open the account settings") == {"echo": "warning"}
    assert findings("Cancel", "Abbrechen", "en ru") == {"script": "warning"}
    assert findings("It is 50 miles away.", "Es ist 80 km entfernt.") == {"number": "warning"}
    assert findings("He was born in 1813.", "Er wurde damals geboren.") == {"number": "warning"}


@pytest.mark.parametrize(
    "respell",
    [
        lambda word: codecs.encode(word, "rot13"),
        lambda word: word.translate(str.maketrans("aeiou", "áéíóú")),
        lambda word: word[::-1],
        str.upper,
        lambda word: "zu" + word,
        lambda word: "de_" + word,
    ],
)
def test_made_up_languages_pass(respell):
    translations = [re.sub("[A-Za-z]+", lambda word: respell(word[0]), source) for source, _ in STORY]
    assert batch_errors(translations) == [set()] * len(STORY)


def test_the_documents_own_ratio_sets_the_expected_length():
    assert length_ratio(STORY[:2]) is None
    terse = GERMAN[:100] + "."
    ratio = length_ratio([(PARAGRAPH, terse)] * 9 + [(PARAGRAPH, GERMAN * 9)])
    assert ratio == pytest.approx(len(terse) / len(PARAGRAPH))
    assert errors(PARAGRAPH, terse) == {"omission"}
    assert findings(PARAGRAPH, terse, ratio=ratio) == {}


def test_a_batch_reports_missing_swapped_shifted_and_copied_translations():
    good = [translation for _, translation in STORY]
    assert batch_errors([*good[:5], None]) == [set()] * 5 + [{"missing"}]

    def shifted(translations):
        return [index for index, names in enumerate(batch_errors(translations)) if "shift" in names]

    assert shifted(good) == []
    assert shifted([good[0], good[1], good[5], good[3], good[4], good[2]]) == [2, 5]
    assert shifted([good[0], *good[2:], None]) == [1, 2, 3, 4]
    assert shifted([*good[:4], good[0], good[5]]) == [0, 4]


@pytest.mark.parametrize(
    ("texts", "tag"),
    [
        (["The cat is on the mat."], "en"),
        (["Guten Morgen, wie geht es dir?"], "de"),
        (["Le chat dort sur la table."], "fr"),
        (["Save", "Cancel", "Open settings", "Delete account", "Search results", "Sign out"], "en"),
        ([RUSSIAN], "ru"),
        (["El gato duerme en la mesa y no quiere bajar."], "es"),
        (["今天下雨了。"], "zh"),
        ([TRADITIONAL], "zh-Hant"),
        (["Dockerを使います。"], "ja"),
        (["안녕하세요"], "ko"),
        ([FRENCH, *[PARAGRAPH] * 500], "en"),
        (["Hotel Berlin"], None),
        (["東京"], None),
        (["12 + 3", ""], None),
        ([], None),
    ],
)
def test_detect_language(texts, tag):
    assert detect_language(texts) == (tag and language(tag))


def test_the_usual_case_does_not_load_the_language_model():
    program = (
        "import sys; from glossweave.checks import *; from glossweave.text.segments import Segment\n"
        f"story = {STORY!r}; sources, translations = zip(*story)\n"
        "expectation = Expectation(detect_language(sources),"
        " detect_language(translations))\nprint(any(check_batch([*map(Segment, sources)], translations,"
        " expectation)), 'py3langid' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "False"]


def test_any_text_gets_documented_findings():
    documented = set(
        re.findall(r"^\| `(.+?)`", (Path(__file__).parents[1] / "docs/checks.md").read_text(), re.M)
    )
    pieces = [
        *" .,-/万。1٣²½İß\u0301😀的の한",
        "<g1>",
        "</g1>",
        "<x2/>",
        "the ",
        "9" * 5000,
        "ha " * 30,
        REFUSAL,
        FRENCH,
        CHINESE,
    ]
    pairs = ["en de", "? zh", "ja en", "sr sr-Latn", "en tlh", "? ko", "yue ja", "en en-Zsym"]
    rng, seen = random.Random(0), set()
    for _ in range(300):
        texts = ["".join(rng.choices(pieces, k=rng.randrange(5))) for _ in range(12)]
        results = check_batch(
            [*map(Segment, texts[:6])], texts[6:], expect(rng.choice(pairs), lexicon=Lexicon())
        )
        seen |= {finding.check for result in results for finding in result}
        detect_language(texts[:2])
    assert len(seen) >= 10
    assert seen <= documented


@pytest.mark.parametrize(
    "reply",
    [
        "The keeper cleaned the lamp by the gate, then her brother carried the ladder to the mill.",
        "The keeper cleaned the lamp by the gate. Then her brother carried the ladder. Odile found a map.",
    ],
)
def test_a_source_that_was_only_reworded_is_an_error(reply):
    source = Segment(
        "The keeper cleaned the lamp by the gate. Then her brother carried the ladder to the mill."
    )
    findings = check(source, reply, Expectation(language("en"), language("es")))
    assert ("echo", "error") in [(finding.check, finding.severity) for finding in findings]
