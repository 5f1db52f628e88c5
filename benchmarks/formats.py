"""CPU seconds to parse a file, and to render it pseudo-translated.

Run: python -m benchmarks.formats [FILE...]

Without files it prints the table of docs/formats/README.md, from documents that it makes in every format.
"""

import argparse
import json
import time
from functools import partial
from pathlib import Path

import typst

from glossweave.errors import InputError
from glossweave.formats import format_name_of, get_format
from glossweave.formats.base import ParseOptions
from glossweave.models.pseudo import pseudo_translate
from glossweave.text.languages import language
from tests.formats import office_files, word_files
from tests.formats.samples_packages import book_members, xhtml, zipped

USUAL_SEGMENTS = 1000
PARAGRAPH = (
    "On day {n} the ferry left the harbour at dawn, and nobody on board had\n"
    "slept well. The captain kept looking at {0}the sky{1}, while a cold wind came\n"
    "down from the hills. By noon the island was in sight."
)
STRING = "On day {n} the ferry left with {0} on board."


def paragraphs(count, opening="", closing=""):
    return [PARAGRAPH.format(opening, closing, n=n) for n in range(count)]


def strings(count, variable):
    return {f"day{n}": STRING.format(variable, n=n) for n in range(count)}


def text(count):
    return "\n\n".join(paragraphs(count))


def markdown(count):
    return "\n\n".join(paragraphs(count, "[", "](sky.md)"))


def mdx(count):
    return "\n\n".join(paragraphs(count, "<Term id={1}>", "</Term>"))


def pdf(count):
    return typst.compile("\n\n".join(paragraphs(count, "_", "_")).encode())


def notebook(count):
    cells = [
        {"cell_type": "markdown", "source": each.splitlines(True)} for each in paragraphs(count, "*", "*")
    ]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def html(count):
    return "".join(f"<p>{each}</p>\n" for each in paragraphs(count, "<em>", "</em>"))


def epub(count):
    return zipped(book_members() | {"book/first.xhtml": xhtml("The ferry", html(count))})


def docx(count):
    runs = (map(word_files.run, each.split("|"), ["", "<w:i/>", ""]) for each in paragraphs(count, "|", "|"))
    return zipped(word_files.word_members("".join(word_files.paragraph(*each) for each in runs)))


def pptx(count):
    texts = [each.replace("\n", " ") for each in paragraphs(count)]
    return office_files.deck_of("\n".join(texts[first : first + 5]) for first in range(0, count, 5))


def xlsx(count):
    return office_files.workbook(rows(count))


def csv(count):
    return "".join(",".join(map(str, row)) + "\n" for row in rows(count))


def rows(count):
    lines = enumerate(strings(count, "the captain").values(), 1)
    return [[line, n, f"=B{n}*2"] for n, line in lines]


def srt(count, point=","):
    def at(second):
        return f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}{point}000"

    lines = strings(count, "<i>the captain</i>").values()
    return "".join(f"{n + 1}\n{at(4 * n)} --> {at(4 * n + 3)}\n{line}\n\n" for n, line in enumerate(lines))


def vtt(count):
    return "WEBVTT\n\n" + srt(count, ".")


def ass(count):
    def at(second):
        return f"{second // 3600}:{second // 60 % 60:02}:{second % 60:02}.00"

    lines = strings(count, r"{\i1}the captain{\i0}").values()
    events = (
        f"Dialogue: 0,{at(4 * n)},{at(4 * n + 3)},Main,,0,0,0,,{line}\n" for n, line in enumerate(lines)
    )
    return "[Events]\n" + "".join(events)


def latex(count):
    return "\n\n".join(paragraphs(count, r"\emph{", "}"))


def rst(count):
    return "\n\n".join(paragraphs(count, ":ref:`", " <sky>`"))


def json_locale(count):
    return json.dumps(strings(count, "{name}"), indent=2)


def yaml(count):
    return "en:\n" + "".join(f"  {key}: {value}\n" for key, value in strings(count, "%{name}").items())


def po(count):
    return "".join(f'#, c-format\nmsgid "{value}"\nmsgstr ""\n\n' for value in strings(count, "%s").values())


def xliff(count):
    unit = '<trans-unit id="{}"><source>{}</source></trans-unit>\n'
    body = "".join(unit.format(*pair) for pair in strings(count, '<x id="name"/>').items())
    return f'<xliff version="1.2"><file source-language="en"><body>\n{body}</body></file></xliff>'


def android(count):
    body = "".join(f'<string name="{key}">{value}</string>\n' for key, value in strings(count, "%s").items())
    return f"<resources>\n{body}</resources>"


def apple_strings(count):
    return "".join(f'"{key}" = "{value}";\n' for key, value in strings(count, "%@").items())


def stringsdict(count):
    entry = "<key>{}</key><dict><key>NSStringLocalizedFormatKey</key><string>{}</string></dict>\n"
    body = "".join(entry.format(*pair) for pair in strings(count, "%@").items())
    return f"<plist><dict>\n{body}</dict></plist>"


def xcstrings(count):
    whole = {"sourceLanguage": "en", "strings": {value: {} for value in strings(count, "%@").values()}}
    return json.dumps(whole, indent=2)


def properties(count):
    return "".join(f"{key}={value}\n" for key, value in strings(count, "{0}").items())


def resx(count):
    data = '<data name="{}"><value>{}</value></data>\n'
    body = "".join(data.format(*pair) for pair in strings(count, "{0}").items())
    return f"<root>\n{body}</root>"


def qt(count):
    message = '<message><source>{}</source><translation type="unfinished"/></message>\n'
    body = "".join(map(message.format, strings(count, "%1").values()))
    return f'<TS version="2.1" language="en"><context><name>Ferry</name>\n{body}</context></TS>'


def fluent(count):
    return "".join(f"{key} = {value}\n" for key, value in strings(count, "{ $name }").items())


MAKERS = {
    **{make.__name__: make for make in (pdf, pptx, xlsx, csv)},
    **{
        make.__name__: make
        for make in (text, markdown, mdx, notebook, html, epub, docx, latex, rst, srt, vtt, ass)
    },
    **{"json": json_locale, "yaml": yaml, "po": po, "xliff": xliff},
    **{"android": android, "strings": apple_strings},
    **{make.__name__: make for make in (stringsdict, xcstrings, properties, resx, qt, fluent)},
}


def timed(work, repeats, clock):
    """The result, and the least time: the first run also pays for imports and caches."""
    seconds = []
    for _ in range(repeats):
        started = clock()
        result = work()
        seconds.append(clock() - started)
    return result, min(seconds)


def measure(data, format_name, arguments):
    data = data.encode() if isinstance(data, str) else data
    clock = time.perf_counter if format_name == "pdf" else time.process_time  # another process reads PDFs
    parse = partial(get_format(format_name).parse, data, ParseOptions(language(arguments.to)))
    document, parsing = timed(parse, arguments.repeats, clock)
    translations = [pseudo_translate(segment.text) for segment in document.segments]
    _, rendering = timed(partial(document.render, translations), arguments.repeats, clock)
    return f"{len(translations):,} | {parsing:.3f} | {rendering:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--to", default="de", help="the target language")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| Format |" + " Segments | Parse | Render |" * (1 if arguments.files else 2))
    print("|---|" + "--:|" * (3 if arguments.files else 6))
    for name, make in () if arguments.files else MAKERS.items():
        usual, tenfold = (measure(make(USUAL_SEGMENTS * times), name, arguments) for times in (1, 10))
        print(f"| `{name}` | {usual} | {tenfold} |")
    for path in arguments.files:
        try:
            print(f"| {path} | {measure(path.read_bytes(), format_name_of(path), arguments)} |")
        except (InputError, OSError) as error:
            parser.exit(2, f"{path}: {error}\n")


if __name__ == "__main__":
    main()
