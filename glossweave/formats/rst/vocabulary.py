"""Which roles, directives and fields hold prose."""

import re
from typing import Literal, NamedTuple


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Roles whose whole text is prose.
PROSE_ROLES = _names("emphasis strong dfn")
# Roles in which not even the title of `title <target>` is.
CODE_ROLE = re.compile(
    r"(?:external[^:]*:)?(?:(?:py|c|cpp|js|rst):.*|func|meth|class|attr|mod|data|exc|obj|const|type|deco"
    r"|option|envvar|confval|token|keyword|numref|code|literal|math|samp|file|kbd|command|program|regexp"
    r"|guilabel|menuselection|raw.*)"
)
# Fields that hold a type, a name or a setting.
KEPT_FIELDS = _names(
    "type rtype vartype meta orphan nosearch no-search nocomments tocdepth author authors organization "
    "address contact version revision date copyright license slug tags category template lang status"
)


class Directive(NamedTuple):
    # What follows its name: something to keep, a title, a version and a sentence, or the start of its body.
    head: Literal["kept", "title", "version", "body"] = "kept"
    body: Literal["kept", "prose", "quote", "toctree", "glossary", "csv", "meta"] = "prose"
    plain_options: tuple[str, ...] = ("alt", "synopsis")  # their text is shown without reading its markup
    options: tuple[str, ...] = ("caption", "subtitle")


_GROUPS = {
    Directive("body"): (
        "attention caution danger error hint important note tip warning seealso todo compound hlist acks "
        "header footer tabs tab-set"
    ),
    Directive("body", "quote"): "epigraph highlights pull-quote",
    Directive("title"): (
        "admonition topic sidebar rubric centered contents table list-table tab group-tab tab-item dropdown "
        "card grid-item-card collapse"
    ),
    Directive("version"): (
        "versionadded versionchanged versionremoved deprecated version-added version-changed version-removed "
        "version-deprecated"
    ),
    Directive(): (
        "figure image container only ifconfig class rst-class cssclass grid grid-item toggle "
        "module function method classmethod staticmethod attribute property data exception decorator "
        "decoratormethod type describe object option cmdoption envvar confval event automodule autoclass "
        "autoexception autofunction autodecorator autodata automethod autoattribute autoproperty"
    ),
    Directive(body="kept"): (
        "code code-block sourcecode code-tab literalinclude include parsed-literal highlight math raw role "
        "default-role default-domain index productionlist autosummary doctest testcode testoutput testsetup "
        "testcleanup graphviz graph digraph inheritance-diagram mermaid uml plot ipython tabularcolumns "
        "currentmodule program sectionauthor moduleauthor codeauthor sectnum"
    ),
    Directive(body="toctree", plain_options=("caption",)): "toctree",
    Directive(body="glossary"): "glossary",
    Directive("title", "csv"): "csv-table",
    Directive(body="meta", plain_options=("description", "keywords")): "meta",
}
_DIRECTIVES = {name: directive for directive, names in _GROUPS.items() for name in names.split()}
_IN_A_DOMAIN = re.compile(r"(?:py|c|cpp|js|rst|std|http):")


def directive_named(name: str) -> Directive | None:
    """None for that of an extension which we do not know."""
    return _DIRECTIVES.get(name) or (Directive() if _IN_A_DOMAIN.match(name) else None)
