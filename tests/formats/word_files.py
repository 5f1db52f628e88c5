"""The members of small Word files."""

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{OFFICE}/relationships" xmlns:a="{DRAWING}/main" xmlns:wp="{DRAWING}/wordprocessingDrawing" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)
BOLD, ITALIC = "<w:b/>", "<w:i/>"
CHANGE = 'w:author="Editor" w:date="2020-01-01T00:00:00Z"'
ROOTS = {"header": "hdr", "footer": "ftr"}


def run(text, properties=""):
    return holding(f'<w:t xml:space="preserve">{text}</w:t>', properties)


def holding(content, properties=""):
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{content}</w:r>"


def paragraph(*content, style=""):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{''.join(content)}</w:p>"


def field_mark(role):
    return holding(f'<w:fldChar w:fldCharType="{role}"/>')


def field_start(instruction):
    return field_mark("begin") + holding(f"<w:instrText>{instruction}</w:instrText>") + field_mark("separate")


def field(instruction, result):
    return field_start(instruction) + result + field_mark("end")


def link(text, id="first"):
    underlined = run(text, '<w:u w:val="single"/>')
    return f'<w:hyperlink r:id="{id}">{underlined}</w:hyperlink>'


def text_box(content):
    inner = f"<w:txbxContent>{content}</w:txbxContent>"
    return holding(
        '<mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>'
        '<wp:extent cx="1800000" cy="400000"/><wp:docPr id="1" name="Box" descr="A framed tip"/><a:graphic>'
        '<a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>'
        '<wps:cNvSpPr txBox="1"/><wps:spPr><a:prstGeom prst="rect"/></wps:spPr>'
        f"<wps:txbx>{inner}</wps:txbx><wps:bodyPr/></wps:wsp></a:graphicData></a:graphic></wp:inline>"
        '</w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape alt="A framed tip">'
        f"<v:textbox>{inner}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent>"
    )


def word_members(body, **parts):
    """`parts` are the contents of the others, by role."""

    def listing(rows):
        inner = "".join(
            f'<Relationship Id="{id}" Type="{OFFICE}/relationships/{role}" Target="{target}"'
            + (' TargetMode="External"/>' if role == "hyperlink" else "/>")
            for id, role, target in rows
        )
        return f'<Relationships xmlns="{PACKAGE}/relationships">{inner}</Relationships>'

    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.'
        f'wordprocessingml.{name.replace("document", "document.main")}+xml"/>'
        for name in ("document", *parts)
    )
    links = [(name, "hyperlink", f"https://example.com/{name}") for name in ("first", "second")]
    members = {
        "[Content_Types].xml": (
            f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>'
        ),
        "_rels/.rels": listing([("main", "officeDocument", "word/document.xml")]),
        "word/_rels/document.xml.rels": listing([*links, *((role, role, f"{role}.xml") for role in parts)]),
    }
    for name, content in {"document": f"<w:body>{body}</w:body>", **parts}.items():
        root = ROOTS.get(name, name)
        members[f"word/{name}.xml"] = f"<w:{root} {NAMESPACES}>{content}</w:{root}>"
    return members


def word_sample():
    tab = holding("<w:tab/>")
    note = paragraph(holding("<w:footnoteRef/>"), run(" By two weeks."))
    body = [
        paragraph(run("Harvest report"), style="Heading1"),
        paragraph(
            field_start("TOC"),
            field("HYPERLINK \\l top", run("Apples") + tab + field("PAGEREF top", run("1"))),
        ),
        paragraph(run("Pears"), tab, run("2"), field_mark("end")),
        paragraph(
            run("The har"),
            '<w:proofErr w:type="spellStart"/>',
            '<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>',
            run("vest was ", '<w:lang w:val="en-GB"/>'),
            run("very ", BOLD),
            run("good", BOLD + "<w:bCs/>"),
            run(" and "),
            run("early", ITALIC),
            holding('<w:footnoteReference w:id="1"/>', '<w:vertAlign w:val="superscript"/>'),
            run(", as "),
            link("the tables"),
            run(" at https://example.com/all show."),
        ),
        paragraph(
            run("We picked "),
            f'<w:del w:id="5" {CHANGE}>{holding("<w:delText>few</w:delText>")}</w:del>',
            f'<w:ins w:id="6" {CHANGE}>{run("many")}</w:ins>',
            '<w:commentRangeStart w:id="1"/>',
            run(" plums"),
            '<w:commentRangeEnd w:id="1"/>',
            holding('<w:commentReference w:id="1"/>'),
            run(" this year."),
        ),
        paragraph(
            holding("<w:tab/><w:t>Name:</w:t><w:tab/><w:t>one line</w:t><w:br/><w:t>and more</w:t><w:tab/>")
        ),
        paragraph(
            run("Mind "), text_box(paragraph(run("Store them "), run("dry", BOLD))), run(" in winter.")
        ),
        paragraph(run("print(crop)"), style="SourceCode"),
        "<w:tbl><w:tblPr/><w:tblGrid><w:gridCol/></w:tblGrid>",
        f"<w:tr><w:tc>{paragraph(run('Fruit'))}</w:tc></w:tr></w:tbl>",
        '<w:p/><w:sectPr><w:headerReference w:type="default" r:id="header"/>',
        '<w:footerReference w:type="default" r:id="footer"/></w:sectPr>',
    ]
    return word_members(
        "".join(body),
        footnotes=f'<w:footnote w:id="1">{note}</w:footnote>',
        comments=f'<w:comment w:id="1" {CHANGE}>{paragraph(run("Which kind?"))}</w:comment>',
        header=paragraph(run("Orchard news")),
        footer=paragraph(run("Page "), field("PAGE", run("1")), run(" of the report")),
        numbering='<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">'
        '<w:lvlText w:val="Part %1"/></w:lvl></w:abstractNum>',
        styles='<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="en-US"/></w:rPr>'
        "</w:rPrDefault></w:docDefaults>",
    )
