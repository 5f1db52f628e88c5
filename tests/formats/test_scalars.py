"""Strings of JSON and YAML texts are replaced in place."""

import json
import random

import pytest
import yaml

from glossweave.formats import json_strings, yaml_scalars

YAML = """\
plain: With 🌱 # a comment
single: &name 'Quoted'
double: !!str "Tagged"
literal: | # a comment
  One
  two

folded: >-
    One
    two
flow: [Item, {key: Value}, 3]
list:
  - >+
    Kept

  - On two
    lines
last: |
  End"""
SIGNS = ["a", "b c", " ", "\n", ":", "#", "'", '"', "\\", "no", "1", ",", "[", "\t", "é", "-", "\x85", "%"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_string_can_replace_any_yaml_string(newline):
    source, rng = YAML.replace("\n", newline), random.Random(1)
    strings = yaml_scalars.find_strings(source)
    assert len(strings) == 10
    for node in strings * 20:
        value = "".join(rng.choices(SIGNS, k=rng.randint(1, 6))) + rng.choice(["", "\n", "\n\n"])
        expected = parent = yaml.safe_load(source)
        for part in node.path[:-1]:
            parent = parent[part]
        parent[node.path[-1]] = value
        written = yaml_scalars.write_string(source, node, value)
        assert yaml.safe_load(source[: node.start] + written + source[node.end :]) == expected


def test_yaml_keeps_its_style():
    strings = yaml_scalars.find_strings(YAML)[:4]
    written = [yaml_scalars.write_string(YAML, node, node.value.upper()) for node in strings]
    assert written == ["WITH 🌱", "'QUOTED'", '"TAGGED"', "| # a comment\n  ONE\n  TWO"]


def test_json_strings_are_found_by_path():
    source = '{"a.b": [1, "x\\n", {"": "y"}, []], "c": {}, "d": "z"}'
    strings = json_strings.find_strings(source)
    assert [(node.path, node.value) for node in strings] == [
        (("a.b", 1), "x\n"),
        (("a.b", 2, ""), "y"),
        (("d",), "z"),
    ]
    assert all(json.loads(source[node.start : node.end]) == node.value for node in strings)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('"plain"', '"é/<"'),
        (r'"caf\u00E9 \/"', r'"\u00E9\/<"'),
        (r'"\u003c \ud83c\udf89"', r'"é/\u003c"'),
    ],
)
def test_json_is_escaped_as_the_file_is(source, expected):
    assert json_strings.StringWriter(source)("é/<") == expected
