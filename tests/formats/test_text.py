import pytest

from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.text import LINES, TEXT
from glossweave.text.languages import language
from tests.formats.samples_text import WRAPPED

GERMAN = language("de")
PARAGRAPH = (
    "The ferry stopped running in the first week of the\n"
    "frost, and nobody on the island thought much about\n"
    "it until the flour ran low.\n"
)


def parse(text, chosen=TEXT, **options):
    return chosen.parse(text.encode(), ParseOptions(GERMAN, **options))


def texts(text, chosen=TEXT, **options):
    return [segment.text for segment in parse(text, chosen, **options).segments]


def read_back(source, output):
    return texts(output, layout=[segment.layout for segment in parse(source).segments])


@pytest.mark.parametrize(
    "text",
    [
        PARAGRAPH,
        PARAGRAPH.upper(),
        PARAGRAPH.replace("ferry", "ferry, which was older than anyone,"),
        PARAGRAPH.replace("frost,", "- frost,"),
        "The ferry stopped running in\nthe first week of the frost,\nand nobody on the island was\n"
        "troubled by it until all the\nflour had gone.\n",
        "The whole timetable, with all of the winter fares, is at\n"
        "https://example.com/a/very/long/address/that/runs/over/the/margin/by/far\nand in the shop.\n",
    ],
)
def test_hard_wrapped_lines_are_one_paragraph(text):
    assert len(texts(text)) == 1


def test_wrapped_chinese_is_joined_without_spaces():
    lines = [
        "船夫有一本账簿，四十年来记下了每一个过河的",
        "人，却从来没有谁要他拿出来看看，直到那年春",
        "天。",
    ]
    assert texts("\n".join(lines)) == ["".join(lines)]


@pytest.mark.parametrize(
    "text",
    [
        "The ferry stopped running in the first week of the frost.\n"
        "Nobody on the island thought much about it at the time.\n"
        "Then the flour in the only shop began to run rather low.\n",
        "The ferry lies at rest upon the sand\nAnd all the gulls have gone to find the land\n"
        "The keeper counts his pennies by the flame\nAnd writes inside his book another name\n",
        "snow on the rail\nsmoke on the hill\nand nobody\ncrossing\n",
        "flour\na tin of the good black treacle from the shop\neggs\nlamp oil\n",
        "Mara Lind\n4 Harbour Row\nGull Island\n",
        "morning boat      leaves the north pier at seven\n"
        "evening boat      leaves the south pier at eight\n",
    ],
)
def test_other_lines_stay_line_for_line(text):
    assert [segment.kind for segment in parse(text).segments] == ["line"] * text.count("\n")


def test_the_lines_format_never_joins():
    assert texts(PARAGRAPH, LINES) == PARAGRAPH.splitlines()


def test_paragraphs_without_blank_lines_between_them_are_told_apart():
    found = texts(WRAPPED)
    assert [text[:12] for text in found[:5]] == [
        *("Chapter 1", "The ferryman", "Then the ins", '"Mice," she ', '"A great man')
    ]


def test_a_translation_is_wrapped_with_the_indents_and_line_ends_of_its_source():
    source = "  1. " + PARAGRAPH.replace("\n", "\r\n     ").rstrip(" ")
    output = parse(source).render(["Wort " * 20 + "Ende"]).decode()
    assert output == f"  1. {'Wort ' * 9}Wort\r\n     {'Wort ' * 9}Wort\r\n     Ende\r\n"


def test_a_short_paragraph_in_a_wrapped_file_wraps_when_it_grows():
    output = parse(f"{PARAGRAPH}\nIt thawed.\n").render([None, "Wort " * 10 + "Ende"]).decode()
    assert output == f"{PARAGRAPH}\n{'Wort ' * 9}Wort\nEnde\n"


def test_a_wrap_never_starts_a_list_item():
    assert "\n- " not in parse(PARAGRAPH).render(["Wort " * 10 + "- Ende"]).decode()


@pytest.mark.parametrize(
    "title",
    [
        "Chapter 12",
        "CHAPTER IV. The Thaw",
        "Part Two",
        "Глава 3",
        "第十二回 渡口",
        "XIV",
        "THE THAW",
        "Thaw\n====",
    ],
)
def test_headings(title):
    kinds = [segment.kind for segment in parse(f"It froze.\n\n{title}\n\nIt thawed.\n").segments]
    assert kinds == ["", "heading", ""]


@pytest.mark.parametrize("line", ["Part of it froze.", "Chapter 1\nChapter 2", "第二回合，他输了。", "NO!"])
def test_lines_that_only_resemble_headings(line):
    assert "heading" not in [
        segment.kind for segment in parse(f"It froze.\n\n{line}\n\nIt thawed.\n").segments
    ]


def test_translations_that_look_like_layout_read_back_as_prose():
    source, translations = "Chapter 1\n\n42\n\n- one\n- Hello\n", ["1. Kapitel", "1", "- Hallo"]
    assert read_back(source, parse(source).render(translations).decode()) == translations


def test_a_correction_that_is_wrapped_anew_reads_back():
    assert read_back(f"{PARAGRAPH}\nSpring came.\n", "Die Fähre\nfuhr nicht.\n\nEs wurde\nFrühling.\n") == [
        *("Die Fähre fuhr nicht.", "Es wurde Frühling.")
    ]


def test_an_added_paragraph_shows_in_the_structure():
    source = parse(PARAGRAPH)
    changed = parse("Die Fähre.\n\nNoch etwas.\n", layout=[source.segments[0].layout])
    assert changed.structure != source.structure


def test_bilingual_output():
    document = parse("It froze.\n\n- flour\n- eggs\n")
    output = document.render(["Es fror.", "Mehl", None], RenderOptions(bilingual=True))
    assert output.decode() == "It froze.\n\nEs fror.\n\n- flour\n  Mehl\n- eggs\n"


def test_a_line_that_is_left_without_text_still_reads_back():
    options = ParseOptions(language("de"), layout=["lead=-+", "lead="])
    assert TEXT.parse(b"- \n\nZwei\n", options).segments[-1].text == "Zwei"
