"""The graph as `langgraph dev` serves it, driven through the SDK."""

import pytest

from tests.documents import paragraphs
from tests.served import served
from tests.standin import StandIn, is_translation

KEY = "sk-served-0123456789"


@pytest.fixture(scope="module")
def model():
    with StandIn(key=KEY) as standin:
        yield standin


@pytest.fixture(scope="module")
def studio(model, tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    with served(root, OPENAI_BASE_URL=model.base_url, OPENAI_API_KEY=KEY) as client:
        client.root = root
        yield client


def run(studio, text, **more):
    thread = studio.threads.create()["thread_id"]
    return thread, studio.runs.wait(
        thread, "translate", input={"text": text, "target_language": "de"}, **more
    )


def lane_history(studio, thread):
    tasks = (task for state in studio.threads.get_history(thread, limit=50) for task in state["tasks"])
    lane = next(task for task in tasks if task["name"] == "lane")
    return studio.threads.get_history(thread, checkpoint=lane["checkpoint"], limit=50)


def test_every_node_is_visible(studio):
    nodes = {node["id"] for node in studio.assistants.get_graph("translate", xray=True)["nodes"]}
    lane = ("recall", "translate", "check", "reflect", "improve", "extract_entities", "merge_summary")
    assert {"parse", "prepass", "approve_terms", "chunk", "reconcile", "assemble"} <= nodes
    assert {f"lane:{name}" for name in lane} <= nodes


def test_a_lane_shows_its_source_draft_and_notes(studio):
    source = paragraphs(15, seed=1)
    thread, result = run(studio, "\n\n".join(source))
    assert result["complete"]
    assert all(map(is_translation, source, result["translation"].split("\n\n")))
    state = next(state for state in lane_history(studio, thread) if state["next"] == ["improve"])["values"]
    assert list(state["source"].values()) == source
    assert is_translation(source[3], state["draft"]["3"])
    assert all("Fluency" in note for note in state["notes"].values()) and state["notes"]


@pytest.mark.parametrize("before", ["check", "reflect", "merge_summary"])
def test_a_fork_of_a_finished_thread_brings_an_edited_draft_to_the_output(studio, before):
    thread, first = run(studio, "\n\n".join(paragraphs(5, seed=len(before) + 10)))
    state = next(state for state in lane_history(studio, thread) if state["next"] == [before])
    draft = state["values"]["draft"]
    fork = studio.threads.update_state(
        thread, {"draft": draft | {"2": f"Handgemacht {draft['2']}"}}, checkpoint=state["checkpoint"]
    )
    second = studio.runs.wait(thread, "translate", checkpoint=fork["checkpoint"])
    was, now = first["translation"].split("\n\n"), second["translation"].split("\n\n")
    assert now[2].startswith("Handgemacht ")
    assert now[:2] + now[3:] == was[:2] + was[3:]


def test_approval_goes_on_with_the_edited_terms(studio):
    thread, paused = run(studio, "\n\n".join(paragraphs(6, seed=2)), context={"approve_terms": True})
    terms = paused["__interrupt__"][0]["value"]["terms"]
    result = studio.runs.wait(thread, "translate", command={"resume": [terms[0] | {"target": "Gebilligt"}]})
    assert result["complete"]
    assert "Gebilligt" in result["translation"]


def test_a_caller_chooses_the_style_but_no_address_key_or_folder(studio, model, tmp_path):
    with StandIn() as elsewhere:
        forbidden = {
            "base_url": elsewhere.base_url,
            "api_key": "theirs",
            "work_dir": str(tmp_path / "theirs"),
        }
        given = {"text": "The boat is late again today.", "target_language": "de"} | forbidden
        result = studio.runs.wait(None, "translate", input=given, context=forbidden | {"style": "Be breezy."})
        assert "Be breezy." in model.calls[-1].prompt
        studio.runs.wait(None, "translate", input=given, config={"configurable": forbidden})
    assert result["complete"]
    assert not elsewhere.calls
    assert not (tmp_path / "theirs").exists()
    assert not [
        file for file in studio.root.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()
    ]


def test_a_caller_cannot_have_a_file_read(studio, tmp_path):
    glossary = tmp_path / "terms.csv"
    glossary.write_text("boat,Kahn\n")
    with pytest.raises(Exception, match="glossary: give a mapping"):
        studio.runs.wait(
            None, "translate", input={"text": "A boat.", "target_language": "de", "glossary": str(glossary)}
        )


def test_inputs_are_described_and_an_empty_model_is_unset(studio):
    schemas = studio.assistants.get_schemas(studio.assistants.search()[0]["assistant_id"])
    for schema in (schemas["input_schema"], schemas["context_schema"]):
        assert all(field["description"] for field in schema["properties"].values())
    assert run(studio, "The boat is early today.", context={"model": "", "quality": ""})[1]["complete"]


def test_the_brief_and_the_terms_are_seen_and_edited_in_state(studio, model):
    thread, _ = run(studio, "\n\n".join(paragraphs(40, seed=3)), interrupt_before=["chunk"])
    shown = studio.threads.get_state(thread)["values"]
    terms = [shown["terms"][0] | {"target": "Gebilligt"}, *shown["terms"][1:]]
    studio.threads.update_state(thread, {"brief": f"{shown['brief']} It is a saga.", "terms": terms})
    assert "Gebilligt" in studio.runs.wait(thread, "translate")["translation"]
    assert "continuous document" in shown["brief"] and "It is a saga." in model.calls[-1].prompt
