"""The placeholders of the programs that a file or a PO flag names."""

import re
from collections.abc import Iterable
from dataclasses import replace

from glossweave.formats.locales.placeholders import Syntax

MESSAGE_FORMAT = Syntax("quoted", "java")
DOTNET = Syntax("doubled")
QT = Syntax(variables=r"%L?(?:\d\d?|n)")

# In a string that no flag declares, "50% of" and "100%free" are prose.
JAVA_PRINTF = r"(?<!\d)%(?:\d+\$|<)?[-#+0,(]*+\d*+(?:\.\d+)?(?:[tT][a-zA-Z]|[sSdfxXeEgGcb])"
APPLE_PRINTF = (
    r"%(?:\d+\$)?#@[\w.-]{1,100}+@"
    r"|(?<!\d)%(?:\d+\$)?[-#+0']*+\d*+(?:\.\d+)?(?:hh|ll|[hlqzt])?[@dDiuUxXfeEgGcCsS]"
)

_NUMBERED = Syntax(printf=True, numbered=True, doubled="%")
_BY_POSITION = Syntax(printf=True, doubled="%")
_FLAGS = {
    **dict.fromkeys(["c", "objc", "awk", "tcl", "d", "sh-printf", "modula2"], _NUMBERED),
    "php": replace(_NUMBERED, variables=r"%(?:\d+\$)?[-+0]*'.\d*(?:\.\d+)?[a-zA-Z]"),
    "perl": replace(_NUMBERED, variables=r"%(?:\d+\$)?[-+#0]*v\d*[a-zA-Z]"),
    "java-printf": replace(_NUMBERED, variables=JAVA_PRINTF),
    **dict.fromkeys(["python", "javascript", "lua", "elisp", "librep", "ocaml"], _BY_POSITION),
    "ruby": replace(_BY_POSITION, variables=r"%[-+#0\d.]*(?:<\w+>[-+#0\d.]*[a-zA-Z]|\{\w+\})"),
    "go": replace(_BY_POSITION, variables=r"%[-+#0]*+(?=[\d.*]*+\[)(?:\[\d+\]|[\d.*])++[a-zA-Z]"),
    "object-pascal": replace(_BY_POSITION, variables=r"%[\d*]+:-?[\d*]*(?:\.[\d*]+)?[a-zA-Z]"),
    "boost": replace(_BY_POSITION, variables=r"%\d+%|%\|\d+\$[^|]*\|", in_order=r"%\|[^|]*\|"),
    **dict.fromkeys(
        ["gcc-internal", "gfc-internal"],
        Syntax(
            doubled="%", in_order=r"%(?:\d+\$)?[q+#]*+(?:\.[\d*$]+)?(?:ll?|[wzt](?=[diuxo]))?[a-zA-Z<>'{}@]"
        ),
    ),
    **dict.fromkeys(
        ["scheme", "lisp"],
        Syntax(doubled="~", in_order=r"~(?:[-+\d,#]|[vV](?=[,:@a-zA-Z])|'.)*+[:@]{0,2}(?:/[^/\s]+/|[^~])"),
    ),
    **dict.fromkeys(["smalltalk", "ycp"], Syntax(doubled="%", variables=r"%[1-9]")),
    **dict.fromkeys(["qt", "qt-plural", "kde", "kde-kuit"], QT),
    "sh": Syntax(wide="$", variables=r"\$[a-zA-Z_]\w*+|\$\{\w+\}"),
    "perl-brace": Syntax("wide"),
    **dict.fromkeys(["python-brace", "csharp", "c++", "rust"], DOTNET),
    "java": MESSAGE_FORMAT,
}


def of_flags(flags: Iterable[str]) -> Syntax | None:
    """The syntax that the flags of a PO entry declare."""
    names = [flag.removeprefix("possible-").removesuffix("-format") for flag in flags]
    declared = [_FLAGS[name] for name in names if name in _FLAGS]
    if not declared:
        return None
    braced = max(declared, key=lambda syntax: syntax.braces != "plain")
    main = max(declared, key=lambda syntax: syntax.printf)
    return replace(main, braces=braced.braces, apostrophes=braced.apostrophes, usage=True)


def printf(pattern: str, values: Iterable[str], others: str = "") -> Syntax:
    """For a string that is formatted only if one of its forms has a code. `others` are further variables."""
    is_formatted = any("%%" in value or re.search(pattern, value) for value in values)
    return Syntax(
        numbered=True, doubled="%" * is_formatted, variables="|".join(filter(None, [others, pattern]))
    )
