"""`translate`, `atranslate` and `build_graph`."""

import asyncio
import json
import sqlite3
from typing import TypedDict

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.output_parsers import StrOutputParser
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from glossweave import Finding, IncompleteTranslation, InputError, atranslate, build_graph, forget, translate
from tests.documents import paragraphs
from tests.runs import fill_slots
from tests.standin import StandIn, is_translation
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
        ({"format": "scroll"}, "unknown format"),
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


def test_unrelated_texts_of_one_name_share_nothing(server):
    translate(TEXT, "de", name="page", glossary=[{"source": "Marlow", "target": "Marloff", "note": "secret"}])
    server.calls.clear()
    other = translate("Marlow sells fish at the market on Fridays.", "de", name="page")
    assert "Marloff" not in other.model_dump_json() and not other.summary.source
    assert not any(word in server.calls[0].prompt for word in ("Marloff", "secret", "Brief:", "So far:"))


@pytest.mark.parametrize("name", [None, "page"])
def test_the_same_model_name_at_another_address_is_another_model(server, name):
    with StandIn() as other:
        for url in (server.base_url, other.base_url):
            translate("The keeper slept.", "de", base_url=url, name=name)
    assert len(server.calls) == len(other.calls) == 1


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model.with_retry(),
        lambda model: model.with_fallbacks([StandInChatModel()]),
        lambda model: model.bind(top_p=0.5),
        lambda model: model.with_config(tags=["mine"]),
        lambda model: model | StrOutputParser(),
    ],
)
def test_a_model_may_be_wrapped(wrap):
    model = StandInChatModel()
    for _ in range(2):
        assert is_right(translate(SOURCE[0], "de", model=wrap(model)).translation, SOURCE[:1])
    assert len(model.calls) == 1


def test_other_parameters_make_another_model():
    model = StandInChatModel()
    for top_p in (0.5, 0.9, 0.5):
        translate("The keeper slept.", "de", model=model.bind(top_p=top_p))
    assert [call.body["top_p"] for call in model.calls] == [0.5, 0.9]


def test_an_async_agent_shares_its_model_with_a_blocking_tool_and_sees_every_call(server):
    model, started = ChatOpenAI(model="stand-in", api_key="none", max_retries=0), []
    chat = [("system", "<t>"), ("user", '<task step="translate">\n<s id="1">Hello</s>\n</task>')]

    class Counting(BaseCallbackHandler):
        def on_chat_model_start(self, *_, **__):
            started.append(1)

    @tool
    def german(text: str) -> str:
        """Translate."""
        return translate(text, "de", model=model, **SMALL_CHUNKS).translation

    async def agent():
        await model.ainvoke(chat)
        translation = await german.ainvoke(TEXT, {"callbacks": [Counting()]})
        await model.ainvoke(chat)
        return translation

    assert is_right(asyncio.run(agent())) and len(started) == len(server.calls) - 2 > 10


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_earlier_revisions_of_a_named_text_go(server, tmp_path):
    for number in range(5):
        translate(f"{SOURCE[0]}\n\n{paragraphs(5, seed=77)[number]}", "de", name="page", work_dir=tmp_path)
    kept = [text.encode() in stored_bytes(tmp_path) for text in paragraphs(5, seed=77)]
    assert kept == [False] * 4 + [True]


def test_a_caller_stores_nothing_or_deletes_by_scope(cli, server, tmp_path):
    translate("The first letter.", "de", store=False)
    assert not list(tmp_path.iterdir())
    for text, scope in ("The first letter.", "one"), ("The second letter.", "two"):
        translate(text, "de", scope=scope)
    assert forget("one") == 1
    assert [word in stored_bytes(tmp_path) for word in (b"first letter", b"second letter")] == [False, True]
    assert cli("clean").code == 0 and b"letter" not in stored_bytes(tmp_path)


def test_texts_in_the_cache_are_forgotten_after_two_weeks(server, tmp_path, monkeypatch):
    translate("The first letter.", "de")
    monkeypatch.setattr("glossweave.store.choice._KEPT_DAYS", -1)
    translate("The second letter.", "de")
    assert b"first letter" not in stored_bytes(tmp_path)


@pytest.mark.parametrize(
    "glossary", [{"Marlow": None}, [{"source": "Marlow", "target": "A"}, {"source": "Marlow", "target": "B"}]]
)
def test_a_glossary_means_the_same_as_an_object_and_as_a_file(server, tmp_path, glossary):
    def outcome(given):
        try:
            return translate("Then Marlow went home.", "de", glossary=given).terms
        except InputError as error:
            return str(error).partition(": ")[2]

    (tmp_path / "terms.json").write_text(json.dumps(glossary))
    assert outcome(glossary) == outcome(tmp_path / "terms.json") != []


def test_finished_text_streams_chunk_by_chunk(server):
    server.drift, events = True, []
    result = translate(TEXT, "de", on_progress=events.append, **SMALL_CHUNKS)
    passages = {one["index"]: one["translation"] for event in events for one in event["finished"]}
    assert [passages[index] for index in range(40)] == result.translation.split("\n\n")
    assert sum(bool(event["finished"]) for event in events) > 5


def test_a_steps_prompt_can_be_replaced(server, tmp_path):
    (tmp_path / "translate.jinja").write_text(
        'Be brief in {{ target }}.\n{% include "default/translate.jinja" %}'
    )
    translate("The keeper slept.", "de")
    translate("The keeper slept.", "de", prompts_dir=tmp_path)
    assert server.calls[1].prompt == f"Be brief in German.\n{server.calls[0].prompt}"
    (tmp_path / "translator.jinja").write_text("")
    with pytest.raises(InputError, match="no step has this template"):
        translate("The keeper slept.", "de", prompts_dir=tmp_path)


def test_a_check_of_ones_own_is_repaired_for_or_warns(server):
    def no_barrels(source, translation):
        return "Never mention barrels." if "barrel" in source else None

    def short(source, translation):
        return Finding("short", "warning", "It is short.") if len(translation) < 30 else None

    text = "The keeper slept.\n\nThen the keeper rolled the barrel down to the quay."
    result = translate(text, "de", checks=[no_barrels, short], allow_gaps=True)
    assert [(one.check, one.severity) for one in result.problems] == [
        ("short", "warning"),
        ("no_barrels", "error"),
    ]
    assert "Never mention barrels." in server.calls[1].prompt


def test_checks_and_models_that_share_a_name_are_told_apart():
    one, other = StandInChatModel("one"), StandInChatModel("other")
    for model in (one, other):
        translate("The keeper slept.", "de", model=RunnableLambda(model.invoke))
    checks = [lambda source, translation: None, lambda source, translation: "Never."]
    results = [
        translate("The keeper woke.", "de", model=one, checks=[check], allow_gaps=True) for check in checks
    ]
    assert (len(other.calls), [result.complete for result in results]) == (1, [True, False])


def test_equal_calls_at_once_on_a_hosts_store_pay_once(server):
    async def four(store):
        await asyncio.gather(*(atranslate("The keeper slept.", "de", store=store) for _ in range(4)))

    asyncio.run(four(InMemoryStore()))
    assert len(server.calls) == 1
