"""`translate`, `atranslate` and `build_graph`."""

import asyncio
import sqlite3
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from glossweave import IncompleteTranslation, InputError, atranslate, build_graph, translate
from tests.documents import paragraphs
from tests.runs import fill_slots
from tests.standin import is_translation
from tests.standin.chat import StandInChatModel

SOURCE = paragraphs(40)
TEXT = "\n\n".join(SOURCE)
SMALL_CHUNKS = {"chunk_tokens": 300}


def is_right(translation, source=SOURCE):
    return all(is_translation(*pair) for pair in zip(source, translation.split("\n\n"), strict=True))


class Host(TypedDict, total=False):
    text: str
    target_language: str
    translation: str
    complete: bool
    style: int  # the host's own, and none of the translator's business


def host_of(model, **settings):
    host = StateGraph(Host)
    host.add_node("translator", build_graph(model=model, **SMALL_CHUNKS, **settings))
    return host.add_edge(START, "translator")


GIVEN = {"text": TEXT, "target_language": "de", "style": 7}
THREAD = {"configurable": {"thread_id": "1"}}


def test_translate_gives_the_whole_result():
    model = StandInChatModel()
    result = translate(TEXT, to="German", model=model, **SMALL_CHUNKS)
    assert is_right(result.translation)
    assert result.complete and not result.problems
    assert "Marlow" in {term.source for term in result.terms}
    assert result.summary.source and result.summary.target
    assert result.usage.calls == len(model.calls)
    assert set(result.usage.steps) >= {"prepass", "translate", "reflect", "improve", "summary"}


def test_calling_again_costs_nothing(server):
    first = translate(TEXT, "de")
    calls = len(server.calls)
    second = asyncio.run(atranslate(TEXT, "de"))
    assert (second.translation, second.usage.calls, len(server.calls)) == (first.translation, 0, calls)
    translate(TEXT, "de", retranslate=True)
    assert len(server.calls) == 2 * calls


def test_translate_works_inside_a_running_loop():
    async def notebook_cell():
        return translate("Good morning.", "de", model="pseudo")

    assert asyncio.run(notebook_cell()).translation != "Good morning."


def test_gaps_raise_with_the_partial_result_and_resume(server):
    server.fail("dropped", when=SOURCE[3][:60], times=None)
    with pytest.raises(IncompleteTranslation, match="line 7") as raised:
        translate(TEXT, "de")
    assert raised.value.result.translation.split("\n\n")[3] == SOURCE[3]
    assert not translate(TEXT, "de", allow_gaps=True).complete
    server.heal()
    assert is_right(translate(TEXT, "de").translation)


def test_a_named_text_pays_only_for_its_changes(server):
    translate(TEXT, "de", name="page")
    edited = [*SOURCE[:10], *paragraphs(1, seed=9), *SOURCE[10:]]
    server.calls.clear()
    assert is_right(translate("\n\n".join(edited), "de", name="page").translation, edited)
    assert {source for call in server.calls for source in call.sources} == {edited[10]}


def test_a_glossary_may_be_a_mapping_or_a_file(server, tmp_path):
    (tmp_path / "terms.csv").write_text("en,de\nMarlow,Marloff\n")
    for glossary in (
        {"Marlow": "Marloff"},
        [{"source": "Marlow", "target": "Marloff"}],
        tmp_path / "terms.csv",
    ):
        assert "Marloff" in translate("Then Marlow went home.", "de", glossary=glossary).translation


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"to": "Elvish"}, "unknown language"),
        ({"format": "pdf"}, "unknown format"),
        ({"format": "docx"}, "not text"),
        ({"format": "json"}, "line 1"),
        ({"quality": "perfect"}, "quality"),
        ({"temprature": 1}, "no such setting"),
        ({"glossary": [{"source": "a"}]}, "target"),
        ({"text": b"bytes"}, "strings"),
    ],
)
def test_bad_input_names_its_cause(server, arguments, cause):
    with pytest.raises(InputError, match=cause):
        translate(**{"text": "Hello there.", "to": "de"} | arguments)
    assert not server.calls


@pytest.mark.parametrize("text", ["", " \n\n", "42\n"])
def test_a_text_without_words_comes_back(server, text):
    result = translate(text, "de")
    assert (result.translation, result.complete, result.problems[0].check) == (text, True, "no-text")


@pytest.mark.parametrize(
    "saver", [None, InMemorySaver, lambda: SqliteSaver(sqlite3.connect(":memory:", check_same_thread=False))]
)
def test_subgraph_under_invoke(saver):
    host = host_of(StandInChatModel()).compile(checkpointer=saver and saver())
    state = host.invoke(GIVEN, THREAD)
    assert is_right(state["translation"])
    assert (state["complete"], state["style"]) == (True, 7)


@pytest.mark.parametrize("checkpointed", [False, True])
def test_subgraph_under_ainvoke(checkpointed):
    async def run():
        async with AsyncSqliteSaver.from_conn_string(":memory:") as saver:
            host = host_of(StandInChatModel()).compile(checkpointer=saver if checkpointed else None)
            return await host.ainvoke(GIVEN, THREAD)

    assert is_right(asyncio.run(run())["translation"])


def test_one_thread_translates_one_text_after_another():
    host = host_of(StandInChatModel()).compile(checkpointer=InMemorySaver())
    host.invoke(GIVEN, THREAD)
    assert is_right(host.invoke({"text": SOURCE[0]}, THREAD)["translation"], SOURCE[:1])


def test_a_host_answers_the_interrupt_for_approval():
    host = host_of(StandInChatModel(), approve_terms=True).compile(checkpointer=InMemorySaver())
    question = host.invoke(GIVEN, THREAD)["__interrupt__"][0].value
    assert "Marlow" in {term["source"] for term in question["terms"]}
    assert "not a list" in host.invoke(Command(resume="yes?"), THREAD)["__interrupt__"][0].value["message"]
    assert "Marloff" in host.invoke(Command(resume={"Marlow": "Marloff"}), THREAD)["translation"]


def test_lanes_run_side_by_side_under_invoke(server):
    fill_slots(server, 10)
    build_graph(chunk_tokens=100, concurrency=10).invoke({"text": TEXT, "target_language": "de"})
    assert server.peak_concurrency == 10


def test_progress_comes_as_stream_events():
    graph = build_graph(model=StandInChatModel(), **SMALL_CHUNKS)
    events = list(graph.stream({"text": TEXT, "target_language": "de"}, stream_mode="custom"))
    done = [event["segments_done"] for event in events]
    assert done == sorted(done) and len(set(done)) > 5
    assert (done[-1], events[-1]["segments"], events[-1]["step"]) == (40, 40, "assemble")
    assert events[-1]["tokens"] > 0


def test_one_graph_on_the_same_text_at_once_pays_once(server):
    graph, given = build_graph(), {"text": "\n\n".join(paragraphs(60)), "target_language": "de"}
    results = graph.batch([given] * 3)
    assert len({result["translation"] for result in results}) == 1 and results[0]["complete"]
    drafted = [source for call in server.calls if call.step == "translate" for source in call.sources]
    assert sorted(drafted) == sorted(paragraphs(60))


def test_a_retranslation_replaces_the_stored_one(server):
    text = "\n\n".join(paragraphs(10))
    first = translate(text, to="de").translation
    server.note_rate = 1
    second = translate(text, to="de", retranslate=True).translation
    assert first != second == translate(text, to="de").translation


def test_two_models_of_one_class_share_nothing():
    class Hosted(StandInChatModel):
        address: str = ""

    one, other = Hosted(), Hosted()
    one.address, other.address = "here", "there"
    for model in (one, other, one):
        translate("The keeper slept.", to="de", model=model)
    assert len(one.calls) == len(other.calls) == 1
