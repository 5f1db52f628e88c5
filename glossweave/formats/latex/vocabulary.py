"""What LaTeX's commands and environments mean for translation.

A command's arguments are spelled with a letter each:

    o  optional, kept        O  optional, a segment of its own     p  in parentheses, kept
    m  mandatory, kept       M  a segment of its own               B  the same, if its braces are there
    T  text that belongs to the sentence around it                 S  kept, but for its \\thanks
    ?  whatever brackets and braces follow, kept
"""

import re
from typing import Literal, NamedTuple

# A switch is a thing that changes how the text after it is set. For the others, see `layouts.Kind`.
Role = Literal["word", "thing", "switch", "break"]


class Command(NamedTuple):
    role: Role
    arguments: str = ""
    kind: str = ""  # of the segments in its arguments


def _table(*rows: tuple[Role, str, str, str]) -> dict[str, Command]:
    return {
        name: Command(role, arguments, kind)
        for role, arguments, kind, names in rows
        for name in names.split()
    }


TYPEWRITER = frozenset({"tt", "ttfamily"})
INPUTS = frozenset({"input", "include", "subfile", "subfileinclude"})
_TITLES = (
    "title subtitle shorttitle runningtitle titlerunning icmltitle icmltitlerunning date dedicatory "
    "keywords keyword subject abstract"
)
_RUNNING = "fancyhead fancyfoot lhead chead rhead lfoot cfoot rfoot"
IN_PREAMBLE = frozenset(f"{_TITLES} {_RUNNING} author thanks newtheorem newacronym includeonly".split())

COMMANDS = _table(
    (
        "word",
        "T",
        "",
        "emph textbf textit textsl textsc textsf textrm textup textmd textnormal text underline",
    ),
    ("word", "T", "", "uline ul sout hl mbox fbox alert structure textsuperscript textsubscript say"),
    ("word", "T", "", "enquote MakeUppercase MakeLowercase only uncover visible"),
    ("word", "mT", "", "href hyperlink hypertarget"),
    ("word", "oT", "", "hyperref"),
    ("word", "omT", "", "textcolor colorbox"),
    ("word", "ooT", "", "makebox framebox"),
    ("word", "mooT", "", "raisebox"),
    (
        "word",
        "oom",
        "",
        "cite citep citet citealp citealt citeauthor citeyear citeyearpar citenum Citep Citet",
    ),
    ("word", "oom", "", "parencite textcite autocite footcite fullcite Textcite Parencite Autocite"),
    ("word", "om", "", "ref eqref pageref autoref nameref vref cref Cref cpageref subref url path doi email"),
    ("word", "om", "", "texttt code ensuremath num si unit ang ce gls Gls glspl Glspl ac acs acl acp"),
    ("word", "oom", "", "citeA citepalias citetalias shortcite newcite"),
    ("word", "oo", "", "lipsum"),
    ("word", "omm", "", "SI qty crefrange Crefrange foreignlanguage texorpdfstring"),
    ("word", "", "", "LaTeX LaTeXe TeX BibTeX today S P dag ddag copyright pounds euro checkmark"),
    (
        "thing",
        "oM",
        "note",
        "footnote footnotetext thanks marginpar sidenote marginnote endnote tablefootnote",
    ),
    ("thing", "mM", "note", "altaffiltext tablenotetext"),
    ("thing", "om", "", "label index glossary nocite hspace vspace phantom hphantom vphantom color tnote"),
    ("thing", "oom", "", "includegraphics"),
    ("thing", "omm", "", "rule"),
    ("thing", "o", "", "footnotemark linebreak nolinebreak pagebreak nopagebreak"),
    ("thing", "mm", "", "fontsize"),
    ("switch", "", "", "em bf it sl sc sf rm tt bfseries mdseries itshape slshape scshape upshape sffamily"),
    ("switch", "", "", "rmfamily ttfamily normalfont tiny scriptsize footnotesize small normalsize large"),
    ("switch", "", "", "Large LARGE huge Huge selectfont boldmath noindent indent quad qquad enspace hfil"),
    ("switch", "", "", "relax nobreak allowbreak sloppy ignorespaces unskip strut xspace qedhere qed"),
    ("break", "OM", "heading", f"part chapter section subsection subsubsection addchap addsec {_TITLES}"),
    ("break", "OM", "heading", "paragraph subparagraph frametitle framesubtitle"),
    ("break", "MM", "heading", "markboth"),
    ("break", "M", "heading", "markright"),
    ("break", "oM", "heading", _RUNNING),
    ("break", "ommM", "", "newacronym"),
    ("break", "mmM", "heading", "addcontentsline"),
    ("break", "moMo", "heading", "newtheorem"),
    ("break", "OM", "caption", "caption subcaption tablecaption tablecomments"),
    ("break", "mOM", "caption", "captionof"),
    ("break", "OOM", "caption", "subfloat subfigure subtable"),
    ("break", "MooM", "caption", "subcaptionbox"),
    ("break", "O", "item", "item"),
    ("break", "mmM", "cell", "multicolumn"),
    ("break", "omomoM", "cell", "multirow"),
    ("break", "oM", "cell", "makecell thead shortstack colhead tablehead"),
    ("break", "MM", "", "epigraph"),
    ("break", "oM", "", "note centerline opening closing IEEEtitleabstractindextext acks"),
    ("break", "ooomM", "", "parbox"),
    ("break", "mmM", "", "resizebox"),
    ("break", "moM", "", "scalebox"),
    ("break", "omM", "", "rotatebox adjustbox"),
    ("break", "oS", "", "author"),
    (
        "break",
        "om",
        "",
        "affiliation affil address institute bibitem usepackage RequirePackage documentclass",
    ),
    (
        "break",
        "om",
        "",
        "bibliography bibliographystyle addbibresource pagestyle thispagestyle pagenumbering",
    ),
    (
        "break",
        "om",
        "",
        "cline hhline rowcolor cellcolor column noalign captionsetup hypersetup lstset tikzset",
    ),
    (
        "break",
        "om",
        "",
        "lstinputlisting verbatiminput selectlanguage stepcounter refstepcounter graphicspath",
    ),
    ("break", "om", "", f"includeonly typeout message hyphenation usetikzlibrary {' '.join(INPUTS)}"),
    ("break", "opm", "", "cmidrule"),
    ("break", "mo?", "", "setbeamertemplate setbeamercolor setbeamerfont"),
    ("break", "mm", "", "setlength addtolength setcounter addtocounter settowidth numberwithin"),
    ("break", "mm", "", "DeclareMathOperator import subimport"),
    ("break", "moom", "", "newcommand renewcommand providecommand DeclareRobustCommand"),
    ("break", "moomm", "", "newenvironment renewenvironment"),
    ("break", "mmm", "", "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand definecolor"),
    ("break", "mmmm", "", "NewDocumentEnvironment"),
    ("break", "m", "", "newif newlength newsavebox newdimen newcount ifdefined"),
    ("break", "mm", "", "ifx"),
    ("break", "o", "", "toprule midrule bottomrule addlinespace tableofcontents printbibliography pause"),
    ("break", "", "", "par newline hline centering raggedright raggedleft newpage clearpage cleardoublepage"),
    ("break", "", "", "maketitle titlepage appendix frontmatter mainmatter backmatter listoffigures and"),
    (
        "break",
        "",
        "",
        "listoftables printindex smallskip medskip bigskip vfill hfill dotfill hrule onecolumn",
    ),
    (
        "break",
        "",
        "",
        "else fi or begingroup endgroup bgroup egroup endhead endfirsthead endfoot endlastfoot",
    ),
    ("break", "", "", "tabularnewline acknowledgments acknowledgements makeatother ExplSyntaxOff"),
    ("break", "O", "", "twocolumn"),
    ("break", "mom", "", "newcolumntype"),
)

THEOREM = Command("break", "O", "heading")
ENVIRONMENTS = _table(
    ("break", "", "", "document abstract center flushleft flushright quote quotation verse titlepage small"),
    ("break", "", "", "subequations sloppypar appendix appendices keywords keyword IEEEkeywords frontmatter"),
    ("break", "o", "", "figure table algorithm listing itemize enumerate description columns tablenotes"),
    ("break", "O", "heading", "proof theorem lemma proposition corollary definition remark example exercise"),
    ("break", "O", "heading", "axiom conjecture claim assumption problem solution thm lem prop cor defn rmk"),
    ("break", "oBB", "heading", "frame"),
    ("break", "M", "heading", "block alertblock exampleblock"),
    ("break", "ooom", "", "minipage subfigure subtable column adjustbox spacing"),
    ("break", "mO", "", "multicols"),
    ("break", "omom", "", "wrapfigure wraptable"),
    ("break", "mm", "", "list adjustwidth"),
    (
        "break",
        "om",
        "cell",
        "tabular tabu longtabu longtable supertabular deluxetable tblr longtblr NiceTabular",
    ),
    ("break", "mom", "cell", "tabular* tabularx tabulary xltabular"),
)
LISTS = frozenset({"itemize", "enumerate", "description", "list"})

VERBATIM_ENVIRONMENT = re.compile(
    r"(?:\w*[vV]erbatim\w*|lstlisting|tcblisting|minted|alltt|comment|filecontents|\w*code|code\w*|asy"
    r"|S(?:in|out)put|Highlighting|sage\w+|CCSXML|(?:la|raw)?(?:html|tex)only|rawhtml)\*?"
)
MATHS_ENVIRONMENT = re.compile(
    r"(?!subequations)(?:\w*(?:equation|eqn|matrix|array)\w*|\w*math|mathpar\w*|(?:fl|x|xx)?align(?:at|ed)?"
    r"|gather(?:ed)?|\w*multline|split|cases|empheq|dgroup|eq)\*?"
)
# Drawings, pseudocode and references.
KEPT_ENVIRONMENT = re.compile(
    r"(?:\w*picture|tikzcd|circuitikz|forest|xy|prooftree|\w*axis|algorithmic|thebibliography|otherlanguage)\*?"
)
# Where the file does not define them, as an included one does not, these are taken to enclose an equation.
USUAL_MATHS_OPENERS = frozenset({"be", "beq", "bea", "beqa", "beqn"})
USUAL_MATHS_CLOSERS = frozenset({"ee", "eeq", "eea", "eeqa", "eeqn"})
# Whatever lies between these is code.
REGIONS = {"makeatletter": "\\makeatother", "ExplSyntaxOn": "\\ExplSyntaxOff", "iffalse": "\\fi"}
ONLY_IN_MATHS = re.compile(
    r"frac|sqrt|sum|prod|int|left|right|cdot|times|[lgn]eq|in|to|infty|partial|math(?:bf|rm|cal|bb|it|sf)"
    r"|alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi|sigma|phi|omega"
)
# The argument of an unknown command with such a name is no prose, however many words it has.
NAMES_A_KEY = re.compile(
    r"(?i)ref|cite|label|index|code|verb|file|path|url|author|affil|address|inst|name|font|bib|^if|tt$"
    r"|math|equation"
)
