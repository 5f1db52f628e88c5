import random

import pytest

from glossweave.text.languages import language
from glossweave.text.markup import marks
from glossweave.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("tag", "sentences"),
    [
        ("en", []),
        ("en", ["Mr. Hale came late. ", "Nobody minded."]),
        ("en", ["“Is he here?” asked she. ", "“He is. ", "He came early.” ", "She smiled."]),
        ("en", ["It's late. ", "'Go home.' ", "We didn't."]),
        ("en", ["Read <g1>this. And that</g1> first. ", "<g2>Then stop.</g2> ", "Thanks."]),
        ("en", ['Press <x1 is="Ok. Go"/>. ', '<x2 is="a"/> starts it.']),
        ("en", ["It is so.<x1/> ", "Nobody doubts it.<x2/>"]),
        ("en", ["_Yes._ ", "That is all."]),
        ("de-AT", ["Er kam z. B. am 3. Mai. ", "„Gut.“ ", "»Nein.«"]),
        ("fr", ["« Il pleut. » ", "« Je sais. »"]),
        ("el", ["Ερωτήσεις &amp; Απαντήσεις εδώ. ", "Τέλος."]),
        ("ja", ["彼は「はい。」と言った。", "次です。"]),
        ("zh", ["他来了。", "“你好。”", "“再见。”"]),
    ],
)
def test_cuts_at_sentence_ends(tag, sentences):
    assert split_sentences("".join(sentences), language(tag)) == sentences


def test_is_lossless_and_keeps_markup_whole():
    chance = random.Random(1)
    pieces = [
        "Word",
        "so",
        ". ",
        ".",
        "? ",
        " ",
        "“",
        "”",
        "。",
        "😀",
        "\n\n",
        "&lt;",
        '<x1 is="A. B"/>',
        "(",
        ")",
    ]
    for _ in range(500):
        runs = ["".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(3)]
        text = "{}<g2>{}</g2>{}".format(*runs)
        sentences = split_sentences(text, None)
        assert "".join(sentences) == text
        assert [mark for sentence in sentences for mark in marks(sentence)] == marks(text)
        assert all(("<g2>" in sentence) == ("</g2>" in sentence) for sentence in sentences)
        assert sum(sentence.count("&lt;") for sentence in sentences) == text.count("&lt;")
