"""How well PDFs keep their layout, with stand-ins for German (30% longer), Japanese and Arabic.

Run: python -m benchmarks.pdf [--keep FOLDER] [--only de] [--cost] FILE...

Outputs are read and drawn by PDFium, apart from glossweave's own reading. The columns:

Replaced  Of the source's visible words, those that its page no longer has. Code, mathematics and addresses
          do not count.
Clean     Pages on which no glyph of the translation collides with one that is not its neighbour on a line.
Size      The median type size, against the source's, over the source's characters.
Shrunk    Texts reported as shrunk below 70%, or as not placed.
Intact    Pages on which no pixel changed outside the rooms of the translations.
CPU       Seconds a page, to parse and to render.

Each fault is described on standard error.
"""

import argparse
import ctypes
import random
import re
import resource
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import pypdfium2
from pypdfium2 import raw

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.pdf import PDF, worker
from glossweave.formats.pdf.geometry import Box, union
from glossweave.formats.pdf.typesetter import Typesetter
from glossweave.formats.verbatim import find_verbatim
from glossweave.text import markup, scripts
from glossweave.text.languages import language

# A passage to draw words from, and the length of a translation against an English source's.
STAND_INS = {
    "de": (
        "Die Fähre verließ den Hafen im Morgengrauen und niemand an Bord hatte gut geschlafen während der"
        " Kapitän immer wieder zum Himmel blickte kam ein kalter Wind von den Hügeln gegen Mittag war"
        " die Insel in Sicht Übersetzung Ergebnisse Verfahren zu so es",
        1.3,
    ),
    "ja": (
        "連絡船は 夜明けに 港を 出たが、 乗客は 誰も よく 眠れ なかった。"
        " 船長は 空を 見上げ 丘 から 冷たい 風 データ",
        0.55,
    ),
    "ar": (
        "غادرت العبارة الميناء عند الفجر ولم ينم أحد على متنها جيدا وظل القبطان ينظر إلى السماء في من",
        0.95,
    ),
}
EXAMPLE = Path(__file__).parents[1] / "examples" / "ferry.pdf"
DENSE = re.compile(f"[{scripts.UNSPACED}{scripts.HANGUL}]")
NOT_PROSE = re.compile(rb"(?i)mono(?!type)|cour|math|cmmi|cmsy|symbol")


class Character(NamedTuple):
    letter: str
    font: tuple[bytes, float]
    box: Box
    origin: tuple[float, float]
    advance: float

    @property
    def identity(self):
        return self.letter, self.origin


def stand_in(tagged, target):
    """Other words in the same markup. A Chinese, Japanese or Korean character counts as two letters."""
    passage, ratio = STAND_INS[target]
    vocabulary, rng, space = passage.split(), random.Random(tagged), "" if target == "ja" else " "

    def other_words(prose):
        if not any(map(str.isalpha, prose)):
            return prose
        wanted, words = round((len(prose.strip()) + len(DENSE.findall(prose))) * ratio), ""
        while len(words) < wanted:
            words += rng.choice(vocabulary) + space
        before, after = re.fullmatch(r"(\W{0,3}).*?(\W{0,3})", prose).groups()
        return before + words[: max(wanted - len((before + after).strip()), 1)].strip() + after

    return markup.join(other_words(p) if isinstance(p, str) else p for p in markup.split(markup.bare(tagged)))


def characters(page):
    text, name = page.get_textpage(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        raw.FPDFText_GetFontInfo(text, index, name, 200, None)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        letter = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
        x0, y0, x1, y1 = text.get_charbox(index, loose=True)
        font = name.value, round(y1 - y0, 1)
        yield Character(
            letter, font, Box(*text.get_charbox(index)), (round(x.value, 1), round(y.value, 1)), x1 - x0
        )


def pixels(page):
    page.set_rotation(0)
    return np.array(page.render(1, draw_annots=False).to_pil().convert("RGB"), dtype=int)


def pixels_in(box, paper):
    rows = slice(max(int(paper.y1 - box.y1), 0), max(int(paper.y1 - box.y0) + 1, 0))
    return rows, slice(max(int(box.x0 - paper.x0), 0), max(int(box.x1 - paper.x0) + 1, 0))


def words(found, page):
    """Each word of prose that can be seen."""
    advances, image, paper = defaultdict(set), pixels(page), Box(*page.get_bbox())
    for each in found:
        advances[each.font, each.letter in "ilIt", each.letter in "mMNen"].add(round(each.advance, 1))
    fixed = {
        each.font for each in found if advances[each.font, True, False] & advances[each.font, False, True]
    }
    is_code = {
        font: (font in fixed and b"GlyphLess" not in font[0]) or NOT_PROSE.search(font[0])
        for font, _, _ in advances
    }
    text = "".join(" " if each.letter.isascii() and is_code[each.font] else each.letter for each in found)
    for start, end, _ in list(find_verbatim(text)):
        text = text[:start] + " " * (end - start) + text[end:]
    for match in re.finditer(rf"{DENSE.pattern}{{1,2}}|[^\W\d_]{{3,}}", text):
        word = found[match.start() : match.end()]
        seen = image[pixels_in(union(each.box for each in word).grown(1), paper)].reshape(-1, 3)
        if len(seen) and np.ptp(seen, axis=0).any():
            yield match[0]


def collides(found, old):
    """Whether a new glyph covers a third of a glyph that is not among the five before or after it."""
    cells = defaultdict(list)
    inked = [each for each in found if each[0].isalnum() and unicodedata.category(each[0]) != "Lm"]
    for index, (letter, _, box, origin, _) in enumerate(inked):
        new = (letter, origin) not in old
        columns, rows = (range(int(low // 12), int(high // 12) + 1) for low, high in (box[::2], box[1::2]))
        for cell in ((column, row) for column in columns for row in rows):
            for other_index, other, other_new in cells[cell]:
                width = min(box.x1, other.x1) - max(box.x0, other.x0)
                height = min(box.y1, other.y1) - max(box.y0, other.y0)
                smaller = min(box.width * box.height, other.width * other.height)
                apart = index - other_index > 5 and (new or other_new)
                if apart and min(width, height) > 0 and width * height > smaller / 3:
                    return origin
            cells[cell].append((index, box, new))
    return None


def changes_outside(before, after, frames):
    changed, paper = (abs(pixels(before) - pixels(after)) > 8).any(axis=2), Box(*before.get_bbox())
    for frame in frames:
        # Paragraphs in a column share their room.
        room = union([frame.room, frame.above.room]) if frame.above else frame.room
        # A room ends at the height of capitals. Accents and tails reach further.
        for box in (room.grown(0.4 * frame.size + 1), *(cover.box.grown(1) for cover in frame.covers)):
            changed[pixels_in(box.through(frame.view.matrix.inverse()), paper)] = False
    return np.argwhere(changed)


def usage():
    """Of this process, and of the one that reads."""
    return resource.getrusage(resource.RUSAGE_SELF), worker.call(resource.getrusage, resource.RUSAGE_SELF)


def cpu_seconds():
    return sum(each.ru_utime + each.ru_stime for each in usage())


def translated(data, target):
    reports, started = [], cpu_seconds()
    document = PDF.parse(data, ParseOptions(language(target)))
    translations = [stand_in(segment.text, target) for segment in document.segments]
    output = document.render(translations, RenderOptions(warn=reports.append))
    counts = Counter(cpu=cpu_seconds() - started, pages=len(document.pages))
    counts["shrunk"] = sum(": shrunk" in line or "source stays" in line for line in reports)
    return document, translations, output, counts


def measure(path, target, keep):
    data = path.read_bytes()
    document, translations, output, counts = translated(data, target)
    if keep:
        (keep / f"{path.stem}.{target}.pdf").write_bytes(output)
    settings = document.fit(translations, Typesetter(language(target)), lambda *_: None)
    faults = []
    pairs = zip(pypdfium2.PdfDocument(data), pypdfium2.PdfDocument(output), strict=True)
    for number, (before, after) in enumerate(pairs):
        source, result = list(characters(before)), list(characters(after))
        old, new = Counter(words(source, before)), Counter(words(result, after))
        left = Counter(
            {word: count for word, count in (old & new).items() if word not in STAND_INS[target][0]}
        )
        counts.update(words=old.total(), replaced=old.total() - left.total())
        faults += [f"left on page {number + 1}: {' '.join(left)[:80]}"] if left else []
        collision = collides(result, {each.identity for each in source})
        changed = changes_outside(before, after, document.pages[number].frames)
        counts.update(clean=not collision, intact=not len(changed))
        faults += [f"collision on page {number + 1} at {collision}"] if collision else []
        faults += (
            [f"{len(changed)} pixels changed on page {number + 1}, from {changed[0]}"] if len(changed) else []
        )
    return counts, [s.scale for s in settings for _ in s.frame.text], faults


def row(name, target, counts, scales, faults=()):
    pages, replaced = counts["pages"], counts["replaced"] / max(counts["words"], 1)
    cells = [
        name,
        target,
        pages,
        f"{replaced:.1%}",
        counts["clean"],
        f"{median(scales):.0%}",
        counts["shrunk"],
    ]
    cells += [
        counts["intact"],
        f"{counts['cpu'] / pages:.2f}",
    ]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    for fault in faults:
        print(f"  {fault}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the outputs")
    parser.add_argument("--only", choices=STAND_INS, help="one language")
    parser.add_argument("--cost", action="store_true", help="measure only time and memory")
    arguments = parser.parse_args()
    PDF.parse(EXAMPLE.read_bytes(), ParseOptions(language("de")))  # starts the process that reads
    if arguments.cost:
        for path in arguments.files:
            counts = translated(path.read_bytes(), arguments.only or "de")[-1]
            print(f"{path.name}: {counts['pages']} pages, {counts['cpu'] / counts['pages']:.2f} s a page")
    else:
        print_table(arguments)
    print(f"\nPeak memory: {sum(each.ru_maxrss for each in usage()) // 1024} MB")


def print_table(arguments):
    print("| File | Into | Pages | Replaced | Clean | Size | Shrunk | Intact | CPU |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    for target in [arguments.only] if arguments.only else STAND_INS:
        total, all_scales = Counter(), []
        for path in arguments.files:
            try:
                counts, scales, faults = measure(path, target, arguments.keep)
            except InputError as error:
                print(f"| {path.name} | {target} | refused: {error} |")
                continue
            row(path.name, target, counts, scales, faults)
            total.update(counts)
            all_scales += scales
        if all_scales:
            row("All", target, total, all_scales)


if __name__ == "__main__":
    main()
