"""Web pages, books and Word files, built in code."""

import io
import zipfile

from tests.formats.word_files import word_sample

PAGE = """<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<title>Seeds &amp; soil</title>
<meta property="og:description" content='What to sow in "spring"'>
<link rel="alternate stylesheet" title="night" href="night.css">
</head>
<body>
<nav><a href="/">Home</a> | <a href="/shop" title=Shop>Our shop</a></nav>
<h1 id="top"><a name="start"></a><em>A year in the café garden</em></h1>
<p>Sow <b>beans <i>early</i></b>, then press <kbd>Ctrl</kbd> or write to seeds@example.com.
<p>See <a href="/soil" title="About soil">the soil page</a> <img src="leaf.png" alt="A leaf"> today.<br>
   Water&nbsp;daily<!-- or not -->, says https://example.com/?a=1&amp;b=2.</p>
<ul><li>First item<li>Second <span class="icon"></span> item<ul><li translate="no">Old Oak</ul>
and its tail</ul>
<table summary="Prices"><tr><th abbr="Kind">Kind of seed<td>Runner bean<td>12</table>
<div>Loose text<br><br>More loose text</div>
<pre>make plant</pre>
<div class="notranslate">Fern and Sons <p translate="yes">Open all week</p></div>
<select><option value="a">Small bag<option value="b">Large bag</select>
<noscript><p>Scripts are off</p></noscript>
<svg viewBox="0 0 9 9"><title>A sprout</title><text>Grow <tspan>up</tspan></text></svg>
<p>The word <ruby>seed<rt>siid</rt>bed<rt>bed</rt></ruby> is old.</p>
</body>
</html>
"""


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0)), content, method)
    return data.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def xhtml(title, body, version=3):
    doctype = (
        ""
        if version == 3
        else ' PUBLIC "-//W3C//DTD XHTML 1.1//EN" "http://www.w3.org/TR/xhtml11/DTD/xhtml11.dtd"'
    )
    namespace = ' xmlns:epub="http://www.idpf.org/2007/ops"' * (version == 3)
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE html{doctype}>\n'
        f'<html xmlns="http://www.w3.org/1999/xhtml"{namespace}>\n'
        f"<head><title>{title}</title></head>\n<body>\n{body}\n</body></html>\n"
    )


def book_members(version=3):
    """Its manifest lists the second chapter first."""
    is_new = version == 3
    first = (
        '<h1 id="one">The first frost</h1>\n'
        '<p id="cold">It was <em id="very">very</em> cold<span id="mark"/>, '
        'so <a href="second%20part.xhtml">we left</a>.</p>\n'
        '<ul><li>A <b id="warm">warm</b> coat</li></ul>'
    )
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": (
            '<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
            '<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>'
            "</rootfiles></container>"
        ),
        "book/package.opf": f"""<?xml version="1.0" encoding="utf-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="{version}.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">winter-1</dc:identifier><dc:title>Winter tales</dc:title>
<dc:creator>Anonymous</dc:creator><dc:language>en</dc:language>
<dc:description>&lt;p&gt;Two &lt;i&gt;short&lt;/i&gt; tales &amp;amp; more&lt;/p&gt;</dc:description>
{'<meta property="dcterms:modified">2020-01-01T00:00:00Z</meta>' * is_new}
</metadata>
<manifest>
<item id="two" href="second%20part.xhtml" media-type="application/xhtml+xml"/>
<item id="one" href="first.xhtml" media-type="application/xhtml+xml"/>
{'<item id="nav" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>' * is_new}
<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
</manifest>
<spine toc="ncx"><itemref idref="one"/><itemref idref="two"/></spine>
<guide><reference type="text" title="Start here" href="first.xhtml"/></guide>
</package>""",
        "book/second part.xhtml": xhtml("Thaw", "<p><![CDATA[Ice < water]]> at last</p>", version),
        "book/first.xhtml": xhtml("Frost", first, version),
        "book/toc.ncx": (
            '<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/" version="2005-1" xml:lang="en">'
            '<head><meta name="dtb:uid" content="winter-1"/></head>'
            "<docTitle><text>Winter tales</text></docTitle>"
            '<navMap><navPoint id="n" playOrder="1"><navLabel><text>Frost &amp; snow</text></navLabel>'
            '<content src="first.xhtml"/></navPoint></navMap></ncx>'
        ),
    }
    contents = '<nav epub:type="toc"><ol><li><a href="first.xhtml#one">Chapter one</a></li></ol></nav>'
    return members | ({"book/nav.xhtml": xhtml("Contents", contents)} if is_new else {})


def samples():
    return {
        "garden.html": PAGE.encode(),
        "frost.xhtml": book_members()["book/first.xhtml"].encode(),
        "winter-2.epub": zipped(book_members(2)),
        "winter-3.epub": zipped(book_members(3)),
        "report.docx": zipped(word_sample()),
    }
