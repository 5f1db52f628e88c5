import csv
import io

import pytest

from glossweave.errors import InputError
from glossweave.terms.glossary import glossary_bytes, read_glossary
from glossweave.terms.term import Term
from glossweave.text.languages import language

EN, DE = language("en"), language("de")
PAIRS = [("key", "Schlüssel"), ("Acme", "Acme")]


@pytest.fixture
def read(tmp_path):
    def read(content, suffix=".csv", source=EN, target=DE):
        path = tmp_path / f"glossary{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_glossary(path, source, target)

    return read


def pairs(terms):
    return [(term.source, term.target) for term in terms]


@pytest.mark.parametrize(
    "content",
    [
        "key,Schlüssel\nAcme,Acme",
        "key;Schlüssel\r\nAcme;Acme\r\n".encode("cp1252"),
        "source\ttarget\nkey\tSchlüssel\nAcme\tAcme\n".encode("utf-16"),
        "\ufeffSource , Target\r key , Schlüssel \r\r,\rAcme,Acme\r",
        "sep=;\nTerm;Translation;Comment\nkey;Schlüssel;a, b, c\nAcme;Acme;d, e, f\n",
        "Our glossary, second draft;;\nExported;2024-05-01;\n;;\n"
        "ID;English;German\n1;key;Schlüssel\n2;Acme;Acme\n",
        "Glossary,\nkey,Schlüssel\n# brands\nAcme,Acme\n",
        "```csv\nkey\u200b,Schlüssel\nAcme,Acme\n```\n",
        ",key,Schlüssel,\n,Acme,Acme,\n",
        "fr,Deutsch,en-US\nclé,Schlüssel,key\nchat,,cat\nAcme,Acme,Acme\n",
        "Source (English),Target (de_DE)\nkey,Schlüssel\nAcme,Acme\n",
        "term,de-CH,de\nkey,Schluessel,Schlüssel\nAcme,Acme,Acme\n",
        "source,target,Do not translate\nkey,Schlüssel,no\nAcme,,yes\n",
        "source,target\nkey,Schlüssel\nsource,target\nkey,Schlüssel\nAcme,DNT\n",
        "key,Schlüssel,EN,DE\nkey,clé,EN,FR\nAcme,Acme,EN,DE\n",
    ],
)
def test_tables_as_people_save_them(read, content):
    assert pairs(read(content)) == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        '{"key": "Schlüssel", "Acme": null}',
        '\ufeff{"key": {"target": "Schlüssel"}, "Acme": {"translate": false, "target": ""}}',
        '{"key": {"de": "Schlüssel", "fr": "clé"}, "cat": {"fr": "chat"}, "Acme": {"keep": true}}',
        '{"fr": {"key": "clé"}, "de": {"key": "Schlüssel", "Acme": "Acme"}}',
        '[{"source": "key", "target": "Schlüssel", "tags": ["a"]}, {"term": "Acme", "dnt": true}]',
        '[{"en": "key", "German": "Schlüssel"}, {"en": "Acme", "de": "Acme"}]',
        '[["key", "Schlüssel"], ["Acme", "Acme"]]',
        '{"target_language": "de", "terms": {"key": "Schlüssel", "Acme": "Acme"}}',
    ],
)
def test_json_shapes(read, content):
    assert pairs(read(content, ".json")) == PAIRS


def test_details(read):
    [term] = read(
        'Type,English,German,Gender,Notes,Same as\nCharacter,Lizzy,Lizzy,f,"her\nnickname",Elizabeth\n'
    )
    assert term == Term(
        source="Lizzy", target="Lizzy", kind="person", gender="f", note="her\nnickname", same="Elizabeth"
    )


@pytest.mark.parametrize(
    "first", ["source,Quelle", "German,Deutsch", "term,Begriff", "cat,Katze", "name,Name", "target,Ziel"]
)
def test_a_first_entry_is_not_mistaken_for_a_header(read, first):
    assert pairs(read(f"{first}\nkey,Schlüssel\n")) == [tuple(first.split(",")), PAIRS[0]]


def test_a_later_entry_is_not_mistaken_for_a_header(read):
    assert len(read("key,Schlüssel\nEnglish,Deutsch\ncat,Katze\n")) == 3


def test_quotation_marks_in_a_tsv_may_be_text(read):
    assert pairs(read('"Big" Jim\tder „große“ Jim\n5" disk\tDiskette\n', ".tsv"))[0] == (
        '"Big" Jim',
        "der „große“ Jim",
    )


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".csv", "en,fr\nkey,clé\n", "French, but none in German"),
        (".csv", "en,de,fr\nkey,,clé\n", "no entry has both"),
        (".csv", "fr,de\nclé,Schlüssel\n", "named 'source' or 'en'"),
        (".csv", "en,de-AT,de-CH\nkey,a,b\n", "'de-AT' and 'de-CH' both fit"),
        (".csv", "key,clé,Schlüssel\n", "line 1: more than two columns"),
        (".csv", "source,target\nkey,Schlüssel, der\n", "line 2: more cells"),
        (".csv", "key;Schlüssel, der\ncat;Katze, die\n", "both ';' and ','"),
        (".csv", "key,Schlüssel\ncat,\n", "line 2: 'cat' has no translation"),
        (".csv", "key,Schlüssel\nkey,Taste\n", "line 2: 'key' is 'Taste' here but 'Schlüssel' in line 1"),
        (".csv", 'key,Schlüssel\n"cat,Katze\ndog,Hund\n', "line 2: a quotation mark"),
        (".csv", "key = Schlüssel\n", "one column"),
        (".csv", "term,definition\nkey,opens a door\n", "named 'target'"),
        (".csv", "\n", "empty"),
        (".json", '{"key": "Schlüssel",\n}', "line 2: malformed"),
        (".json", '{"key": "Schlüssel", "key": "Taste"}', "twice"),
        (".json", '{"key": ["Schlüssel", "Taste"]}', "entry 'key'"),
        (".json", '[{"en": "key", "fr": "clé"}]', "none in German"),
        (".json", '["key"]', "entry 1"),
        (".json", '"key"', "a mapping"),
        (".xlsx", "PK", "CSV, TSV or JSON"),
    ],
)
def test_an_ambiguous_file_gets_its_cause(read, suffix, content, cause):
    with pytest.raises(InputError, match=f"glossary{suffix}: .*{cause}"):
        read(content, suffix)


def test_several_possible_source_columns_need_the_source_language(read):
    assert pairs(read("en,de\nkey,Schlüssel\n", source=None)) == PAIRS[:1]
    with pytest.raises(InputError, match="--from"):
        read("en,fr,de\nkey,clé,Schlüssel\n", source=None)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_glossary(tmp_path / "none.csv", EN, DE)


RISKY = ["=1+1", "+A", "-v", "@home", "'=x", "007", "1-2", "TRUE", "Mar 1", "a;=1"]
TERMS = [
    Term(
        source="Lizzy", target="Lizzy", kind="person", gender="f", note='"Eliza",\tor\n=so', same="Elizabeth"
    ),
    *(
        Term(source=text, target=text)
        for text in [*RISKY, "'s-Hertogenbosch", "# of items", "en", "DNT", "sep=x"]
    ),
    Term(source="source", target="target"),
    Term(source="Do Not Track", target="DNT"),
]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json"])
@pytest.mark.parametrize("source", [EN, None])
def test_an_export_reads_back_the_same_but_only_for_its_language(read, suffix, source):
    data = glossary_bytes(TERMS, suffix, source, DE)
    assert read(data, suffix, source) == read(data, suffix) == TERMS
    assert read(glossary_bytes([], suffix, source, DE), suffix) == []
    with pytest.raises(InputError, match="French"):
        read(data, suffix, source, language("fr"))


def test_an_export_is_not_used_in_the_other_direction_or_for_another_script(read):
    with pytest.raises(InputError):
        read(glossary_bytes(TERMS, ".csv", EN, language("zh-TW")), target=language("zh"))
    with pytest.raises(InputError):
        read(glossary_bytes(TERMS, ".json", EN, DE), ".json", DE, EN)


def test_exported_cells_stay_text_in_a_spreadsheet():
    text = glossary_bytes([Term(source=cell, target="x") for cell in RISKY], ".csv", EN, DE).decode(
        "utf-8-sig"
    )
    assert [row[0] for row in csv.reader(io.StringIO(text))][1:] == [
        *(f"'{cell}" for cell in RISKY[:-1]),
        "a;'=1",
    ]
