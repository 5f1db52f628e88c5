"""A small site, translated by each route of docs/formats/rst.md and built by Sphinx."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import html5lib
import pytest

pytest.importorskip("sphinx")

PAGES = {
    "conf.py": 'html_theme = "basic"\nroot_doc = "index"\ngettext_compact = False\n',
    "index.rst": """\
Harbour guide
=============

Read :ref:`about tickets <tickets>` and Python_ before |product| sails. [#fee]_
Find a :term:`berth`, see `Examples`_ or open `the timetable <https://example.com/times>`_.

.. toctree::
   :caption: Further pages

   Boarding quickly <trips/boarding>

Examples
--------

Check `the timetable`_ and the handbook_, then type::

   sail()

.. glossary::

   berth
      Somewhere to sleep.

.. [#fee] Children travel free.
.. |product| replace:: MV-7
.. _Python: https://www.python.org/
.. _handbook: https://example.com/handbook
""",
    "trips/boarding.rst": """\
.. _tickets:

Buying tickets
==============

.. note:: Keep your **paper ticket** dry, as the Examples_ show.

.. figure:: deck.svg
   :alt: Upper deck

   Morning light.

Examples
--------

=======  =====
Weekday  Fare
=======  =====
Monday   Cheap
=======  =====
""",
    "trips/deck.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
}
ENGLISH = re.compile(
    r"(?i)\b(?:harbour|guide|tickets?|before|berth|examples|timetable|further|boarding|handbook|somewhere"
    r"|children|paper|upper|morning|weekday|cheap)\b"
)


def build(*arguments):
    command = [sys.executable, "-m", "sphinx", "-q", "-W", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def site(folder):
    for name, text in PAGES.items():
        Path("docs", name).parent.mkdir(parents=True, exist_ok=True)
        Path("docs", name).write_text(text, encoding="utf-8")


def inspect(folder):
    """The English words that the pages show, and their outside links. Every other link must resolve."""
    english, outside = [], set()
    pages = {
        path.resolve(): html5lib.parse(path.read_bytes(), namespaceHTMLElements=False)
        for path in Path(folder).rglob("*.html")
    }
    for name in ("index.html", "trips/boarding.html"):
        path = Path(folder, name).resolve()
        body = pages[path].find("body")
        english += ENGLISH.findall(" ".join([*body.itertext(), *(i.get("alt") for i in body.iter("img"))]))
        for address in filter(None, (each.get("href") or each.get("src") for each in body.iter())):
            file, _, fragment = address.partition("#")
            target = (path.parent / file).resolve() if file else path
            if "://" in address:
                outside.add(address)
            else:
                assert target.is_file(), address
                assert not fragment or fragment in {each.get("id") for each in pages[target].iter()}, address
    assert outside >= {"https://example.com/times", "https://example.com/handbook", "https://www.python.org/"}
    return english


def test_translated_sources_build(cli, server, site):
    command = ("translate", "docs", "--include", "*.rst", "--to", "ja", "-o", "translations/{lang}/{path}")
    assert cli(*command).code == 0
    shutil.copytree("docs", "build")
    shutil.copytree("translations/ja", "build", dirs_exist_ok=True)
    build("-D", "language=ja", "build", "html")
    assert inspect("html") == ["berth"]  # beside its translation, in the glossary

    # A person's fix, with its underline, outlives a change to the source.
    page, source = Path("translations/ja/trips/boarding.rst"), Path("docs/trips/boarding.rst")
    page.write_text(re.sub(r".*\n=+\n", "切符\n====\n", page.read_text("utf-8"), count=1), "utf-8")
    source.write_text(source.read_text().replace("Cheap", "Dear "))
    calls = len(server.calls)
    assert cli(*command).code == 0
    assert "切符\n====\n" in page.read_text("utf-8")
    assert [call.sources for call in server.calls[calls:] if call.step == "translate"] == [["Dear"]]


def test_translated_catalogs_build(cli, server, site):
    build("-b", "gettext", "docs", "gettext")
    output = "docs/locales/{locale}/LC_MESSAGES/{dir}/{stem}.po"
    assert cli("translate", "gettext", "--include", "*.pot", "--to", "ja", "-o", output).code == 0
    build("-D", "language=ja", "docs", "html")
    assert inspect("html") == ["timetable"]  # in the link that gives its address a name
