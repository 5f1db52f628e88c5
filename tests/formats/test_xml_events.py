from glossweave.formats.xml_events import xml_events, xml_tree

SOURCE = (
    '<?xml version="1.0" encoding="Shift_JIS"?>\r\n<!DOCTYPE a SYSTEM "a.dtd">'
    '<a b="🌱">é&amp;&nbsp;<![CDATA[<]]><x:t/></a>'
)


def test_events_cover_the_source_by_character():
    events = xml_events(SOURCE)
    assert "".join(SOURCE[event.start : event.end] for event in events) == SOURCE
    assert [(e.kind, SOURCE[e.start : e.end], e.text) for e in events if e.kind != "other"] == [
        ("start", '<a b="🌱">', ""),
        ("text", "é&amp;&nbsp;<![CDATA[<]]>", "é&\xa0<"),
        ("start", "<x:t/>", ""),
        ("end", "", ""),
        ("end", "</a>", ""),
    ]


def test_the_tree_has_inner_and_outer_spans():
    root = xml_tree(SOURCE)
    assert SOURCE[root.inner_end : root.end] == "</a>"
    assert [(element.local, element.text) for element in root.walk()] == [("a", "é&\xa0<"), ("t", "")]
