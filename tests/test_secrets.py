"""Keys reach the provider and nothing else."""

import logging
import traceback

import pytest
from langchain_openai import ChatOpenAI

from glossweave import build_graph, translate
from glossweave.errors import Stopped
from tests import documents
from tests.runs import MARK, Book, marked, spoil
from tests.standin import PROVIDER_FAULTS, StandIn
from tests.standin.provider_faults import error

KEY, TOKEN = "k3y0fth3pr0v1der", "t0k3n0fth3pr0xy"
LINE = "Then the keeper carried the heavy lantern home."


@pytest.fixture
def secrets(monkeypatch, server):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("GLOSSWEAVE_EXTRA_HEADERS", f'{{"X-Proxy-Auth": "Token {TOKEN}"}}')
    echo = lambda call, *_: error(500, f"Failed on {call.headers['x-proxy-auth']}, key={call.key}")  # noqa: E731
    monkeypatch.setitem(PROVIDER_FAULTS, "echo", echo)


def test_no_secret_reaches_a_file_a_log_or_the_output(cli, server, folder, secrets, caplog):
    caplog.set_level(logging.INFO)
    book = Book(cli, marked(8, 3), "--json", "--keep-checkpoints")
    server.key = "another"
    runs = [book.translate()]
    server.key = KEY
    server.fail("echo", times=None)
    runs.append(book.translate())
    server.heal()
    server.fail("echo", when=MARK, times=None)
    server.fail("echo", step="reflect", times=None)
    runs.append(book.translate())
    assert [run.code for run in runs] == [4, 4, 3] and all("[secret]" in run.err for run in runs)
    runs.append(cli("report"))
    assert server.calls[-1].key == KEY and TOKEN in server.calls[-1].headers["x-proxy-auth"]
    written = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for data in [*written, *((run.out + run.err).encode() for run in runs), caplog.text.encode()]:
        assert KEY.encode() not in data and TOKEN.encode() not in data


@pytest.mark.parametrize("own_model", [False, True])
def test_no_key_in_a_traceback(server, own_model):
    server.key = "another"
    model = ChatOpenAI(model="own", api_key=KEY, base_url=server.base_url)
    with pytest.raises(Stopped, match="rejected the key") as raised:
        translate(LINE, "de", **{"model": model} if own_model else {"api_key": KEY})
    assert KEY not in "".join(traceback.format_exception(raised.value))


def test_a_key_with_a_line_break_works_and_an_unsendable_one_is_not_shown(cli, server, monkeypatch):
    book, server.key = Book(cli, [LINE]), KEY
    monkeypatch.setenv("OPENAI_API_KEY", f"“{KEY}”")
    run = book.translate()
    assert run.code == 2 and "OPENAI_API_KEY" in run.err and KEY not in run.err
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\r\n")
    assert book.translate().code == 0


@pytest.mark.parametrize("value", [f'{{"X-Auth": "{TOKEN}"', f'{{"X-Auth": ["{TOKEN}"]}}'])
def test_a_malformed_header_setting_is_not_shown(cli, server, monkeypatch, value):
    monkeypatch.setenv("GLOSSWEAVE_EXTRA_HEADERS", value)
    run = Book(cli, [LINE]).translate()
    assert run.code == 2 and "extra_headers" in run.err and TOKEN not in run.err


@pytest.mark.parametrize(
    "line",
    [
        'base_url = "URL"',
        'base-url = "URL"',
        'OPENAI_BASE_URL = "URL"',
        'api_key = "theirs"',
        'extra_headers = { Authorization = "Bearer theirs" }',
        'extra_headers = { host = "127.0.0.1" }',
    ],
)
def test_a_project_file_cannot_set_an_address_or_a_key(cli, server, folder, line):
    with StandIn() as other:
        (folder / "glossweave.toml").write_text(line.replace('URL"', f'{other.base_url}"'))
        run = Book(cli, [LINE]).translate()
    assert run.code == 2 and "cannot be set in a project file" in run.err
    assert not server.calls and not other.calls


def test_the_caller_of_a_served_graph_cannot_set_an_address_a_key_or_a_path(server, folder, secrets):
    source = documents.write(folder / "private.txt", ["The keeper hid the ledger."])
    with StandIn() as other:
        wishes = {"base_url": other.base_url, "api_key": "theirs", "work_dir": str(folder / "elsewhere")}
        given = {"text": str(source), "target_language": "de"} | wishes
        graph = build_graph()
        graph.invoke(given, {"configurable": wishes}, context=wishes)
        graph.invoke(given | {"text": LINE}, {"configurable": wishes}, context=wishes)
    assert not other.calls and not (folder / "elsewhere").exists()
    assert {call.key for call in server.calls} == {KEY}
    assert not any("ledger" in call.prompt for call in server.calls)


def test_a_key_that_a_reply_echoes_is_neither_shown_nor_stored(cli, server, folder, secrets, monkeypatch):
    spoil(server, monkeypatch, lambda text, hit: f"You sent the key {KEY}.", times=None)
    run = Book(cli, [LINE], "--json").translate()
    assert run.code == 3 and "[secret]" in run.err and KEY not in run.out + run.err
    assert not [path for path in folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
