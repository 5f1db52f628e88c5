import re
import shutil
import subprocess

import pytest

from glossweave.errors import InputError
from glossweave.formats.base import ParseOptions, RenderOptions
from glossweave.formats.latex import LATEX
from glossweave.text import markup
from glossweave.text.languages import language
from tests.formats.test_contract import LOOK_ALIKES, SAMPLES, SYNTAX, WORDS, parsed, scrambles


def parse(source, to="de", **options):
    data = source if isinstance(source, bytes) else source.encode()
    return LATEX.parse(data, ParseOptions(language(to), **options))


def texts(source):
    return [markup.bare(segment.text) for segment in parse(source).segments]


def translated(source, *translations, to="de", **options):
    return parse(source, to).render(translations, RenderOptions(**options)).decode()


def paper(body, preamble="", kind="article"):
    return f"\\documentclass{{{kind}}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def warnings(source, text="Wort", to="de"):
    document, said = parse(source, to), []
    marked = [text + "".join(re.findall("<[^>]*>", markup.bare(each.text))) for each in document.segments]
    document.render(marked, RenderOptions(warn=said.append))
    return said


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One line\nand the next.\n\nAnother.", ["One line and the next.", "Another."]),
        (r"\section[Short]{A long one}\label{sec:a b}", ["Short", "A long one"]),
        (r"By $x$ in \ref{a} of \cite[p.~3]{b}.", ["By <x1/> in <x2/> of <x3/>."]),
        ("So\n\\begin{align}\na &= b\n\\end{align}\nholds.", ["So <x1/> holds."]),
        (r"It \emph{is {\bf so}} here.", ["It <g1>is <g2>so</g2></g1> here."]),
        (r"Late\footnote{As ever.} again.", ["Late<x1/> again.", "As ever."]),
        (r"\begin{figure}[ht]\includegraphics{a b}\caption{The ferry}\end{figure}", ["The ferry"]),
        (r"\begin{tabular}{lr}Adult & 2 \\ Child & free\end{tabular}", ["Adult", "Child", "free"]),
        (r"\caption[Short][6pt]{A long one}", ["Short", "A long one"]),
        ("One \\\\\n[2ex] two \\\\ [sic]", ["One", "two", "[sic]"]),
        (r"So \shown{a \text{ if and only if } b} holds", ["So <x1/> holds"]),
        (r"\multicolumn2c{Each way}", ["Each way"]),
        (r"It is \edit1{very late} now", ["It is <g1>very late</g1> now"]),
        (r"\begin{tabu} to 5cm {lr}Adult & 2\end{tabu}", ["Adult"]),
        (r"\begin{frame}[t]{Tides}\item<2->[High] At noon\end{frame}", ["Tides", "High", "At noon"]),
        (r"A caf\'e --- ``na\"{\i}ve'' \& 5\%", ["A café — “naïve” &amp; 5%"]),
        (r"\IEEEPARstart{T}{his} ferry", ["This ferry"]),
        (r"Use \letters{} and \char`\{ here", ["Use <x1/> and <x2/>here"]),
        ("% a comment\n\\begin{verbatim}\nno prose }\n\\end{verbatim}\n\\iffalse a draft \\fi", []),
        (r"\newcommand{\say}[2]{\ref{#1}: #2}See \say{a b c}{the end} now", ["See <g1>the end</g1> now"]),
        (r"The \key{high tide} and the \key{ebb}.", ["The <g1>high tide</g1> and the <g2>ebb</g2>."]),
        (r"See \figref{high tide} now", ["See <x1/> now"]),
        (paper("Text", r"\title{Tides}\author{Ann Lee}\rfoot{Draft}"), ["Tides", "Draft", "Text"]),
        (paper(r'Gr"u"se', r"\usepackage[ngerman]{babel}"), ["Grüße"]),
    ],
)
def test_what_is_prose(source, expected):
    assert texts(source) == expected


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Text", r"5% &amp; \input{a}", r"5\% \& \textbackslash{}input\{a\}"),
        ("Text", "a--b, x ≤ α", r"a-{}-b, x \ensuremath{\leq} \ensuremath{\alpha}"),
        (r"\item Text", "[sic] so", r"\item \leavevmode[sic] so"),
        (r"\item[Term] 1", "a]b", r"\item[a\rbrack{}b] 1"),
        (r"Use \LaTeX.", "<x1/> nutzen.", r"\LaTeX{} nutzen."),
        (r"See Table~\ref{a}.", "Siehe Tabelle <x1/>.", r"Siehe Tabelle~\ref{a}."),
        ("One % why\ntwo", "Eins <x1/> zwei", "Eins % why\nzwei"),
        (r"\lettrine{O}{nce} more", "Noch einmal", r"\lettrine{N}{och} einmal"),
    ],
)
def test_a_translation_is_set_as_it_reads(source, translation, expected):
    assert translated(source, translation) == expected


def test_a_wrapped_paragraph_is_wrapped_again():
    lines = translated("  One line\n  and the next.", " ".join(["Wörter"] * 30)).split("\n")
    assert len(lines) == 4
    assert all(line.startswith("  W") and len(line) <= 60 for line in lines)


def test_notes_that_change_places_keep_their_own_text():
    document = parse(r"A\footnote{One} b\footnote{Two} c")
    output = document.render(["C<x2/> a<x1/> b", "Eins", "Zwei"])
    assert re.findall(rb"\{(\w+)\}", output) == [b"Zwei", b"Eins"]
    read = parse(output, layout=[segment.layout for segment in document.segments])
    assert [segment.text for segment in read.segments[1:]] == ["Eins", "Zwei"]


def test_included_files_are_named_and_their_translations_take_their_place():
    body = "\\input{intro}\n\\include{parts/one}\n\\input end.tex\n% \\input{old}\n\\input{plot.tikz}"
    source = paper(body, r"\input{macros}\includeonly{parts/one}")
    assert LATEX.includes(source.encode()) == ["intro.tex", "parts/one.tex", "end.tex"]
    output = translated(source, included={"parts/one.tex": "parts/one.de.tex", "end.tex": "end.de.tex"})
    assert "\\input{intro}\n\\include{parts/one.de}\n\\input end.de.tex\n" in output
    assert r"\includeonly{parts/one.de}" in output


@pytest.mark.parametrize("name", ["/etc/hosts", "C:/a", r"\folder/a", "|ls"])
def test_only_a_plain_relative_path_is_followed(name):
    source = f"\\input{{{name}}}"
    assert LATEX.includes(source.encode()) == []
    assert warnings(source) == ["line 1: a file whose name is not a plain relative path was not translated"]


@pytest.mark.parametrize(
    ("source", "what"),
    [
        (r"\index{tide}", "an index entry"),
        (r"$a \text{ for all } b$", "the text in a formula"),
        (r"\begin{tikzpicture}\node {Start};\end{tikzpicture}", "the text in a drawing"),
        (r"\begin{algorithmic}\State wait\end{algorithmic}", "pseudocode"),
        (r"\begin{lstlisting}[caption=A loop]x\end{lstlisting}", "a title or caption in a list of options"),
        (r"\begin{box}{Take care}\end{box}", r"the argument of \begin{box}"),
        (r"\newcommand{\motto}{We are never late}", "the text in a command's definition"),
        (r"\begin{sum}a_i is small\end{sum}", "text that holds bare mathematics or code"),
        (r"\import{parts/}{one}", r"a file that \import names"),
    ],
)
def test_text_that_is_kept_is_reported(source, what):
    assert warnings(f"Text\n\n{source}") == [f"line 3: {what} was not translated"]


def test_what_pdflatex_cannot_set_is_reported():
    assert warnings(paper("Text")) == []
    assert "cannot set 語" in warnings(paper("Text"), "Wort 語")[0]
    assert "compile the translation with lualatex" in warnings(paper("Text"), "نص", to="ar")[0]


def test_the_preamble_is_set_for_one_language_and_for_utf8():
    source = paper("Le café est fermé", r"\usepackage[latin1]{inputenc}").encode("latin-1")
    german = translated(source, "Das Café ist zu")
    assert r"\usepackage[utf8]{inputenc}" in german
    assert r"\babelprovide[import=de,main]" in german
    assert "import=de" not in translated(german, "Кафе закрыто", to="ru")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("One\ntwo}", "line 2: a } closes nothing"),
        ("\n\\section{One", "line 2: a { is never closed"),
        ("\\begin{verbatim}\nx", r"line 1: \begin{verbatim} is never ended"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(source, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse(source)


def assert_compiles(source, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    (folder / "paper.tex").write_bytes(source)
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-draftmode", "paper.tex"]
    run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]


def test_any_translation_of_a_paper_compiles(tmp_path):
    name = "latex_paper.tex"
    assert_compiles(SAMPLES[name], tmp_path)
    for target, translations in scrambles(name, WORDS + SYNTAX + LOOK_ALIKES):
        if target == "de":
            assert_compiles(parsed(name).render(translations), tmp_path)


@pytest.mark.parametrize(
    ("to", "package"), [("ru", "t2aenc.def"), ("el", "textalpha.sty"), ("ja", "CJKutf8.sty")]
)
def test_latin_letters_compile_in_any_script(to, package, tmp_path):
    if not (shutil.which("kpsewhich") and subprocess.run(["kpsewhich", package], capture_output=True).stdout):
        pytest.skip(f"needs {package}")
    assert_compiles(translated(paper("Text"), 'Þór "Dąb"', to=to).encode(), tmp_path)


def test_a_title_that_its_class_capitalises_compiles(tmp_path):
    source = paper(r"\maketitle", r"\title{Tides}", "amsart")
    assert_compiles(translated(source, "Ebbe – und „Flut“").encode(), tmp_path)
