import pytest

from glossweave.errors import InputError
from glossweave.formats import get_format
from glossweave.formats.base import ParseOptions
from glossweave.text.languages import language


def texts(format, data, **options):
    document = get_format(format).parse(data, ParseOptions(language("en"), **options))
    return [segment.text for segment in document.segments]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1256", "أين السفينة الآن؟ وصلت إلى الميناء هذا الصباح."),
        ("cp1254", "Gemi şimdi nerede? Bu sabah limana yanaştığını söylediler."),
        ("cp1253", "Πού είναι τώρα το πλοίο; Έφτασε στο λιμάνι σήμερα το πρωί."),
        ("cp1255", "איפה הספינה עכשיו? היא הגיעה לנמל הבוקר."),
        ("cp874", "ตอนนี้เรืออยู่ที่ไหน เรือมาถึงท่าเมื่อเช้านี้"),
        ("cp1257", "Kur dabar yra laivas? Šįryt jis atplaukė į uostą."),
        ("cp1250", "Gdzie jest teraz statek? Przypłynął dziś rano, już go widać."),
        ("iso8859-2", "Gdzie jest teraz statek? Przypłynął dziś rano, już go widać."),
        ("koi8-r", "Где сейчас корабль? Он пришёл в порт сегодня утром."),
        ("cp932", "船は今どこですか。今朝、港に着きました。"),
        ("cp1252", "The café is 2½ miles from the ferry’s pier."),
    ],
)
def test_a_code_page_is_detected(encoding, text):
    assert texts("srt", f"1\n00:00:01,000 --> 00:00:04,000\n{text}\n".encode(encoding)) == [text]


@pytest.mark.parametrize(
    ("declared", "saved_as", "text"),
    [
        ("iso-8859-15", "iso8859-15", "5 € un œuf"),
        ("latin1", "cp1252", "“Café”"),
        ("Shift_JIS", "cp932", "①港"),
        ("unicode_escape", "ascii", r"a \ud800 b"),
        ("no-such", "utf-8", "Café"),
    ],
)
def test_a_declared_charset_is_read_as_browsers_read_it(declared, saved_as, text):
    assert texts("html", f'<meta charset="{declared}"><p>{text}'.encode(saved_as)) == [text]


def test_a_named_encoding_overrules_detection():
    assert texts("text", "Café".encode("mac-roman"), encoding="mac-roman") == ["Café"]
    with pytest.raises(InputError, match="line 2: not valid utf-8"):
        texts("text", b"One\nCaf\xe9", encoding="utf-8")
