"""Other providers' own LangChain packages, against the stand-in in each provider's wire format."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from langchain_anthropic import ChatAnthropic
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_ollama import ChatOllama

from glossweave import InputError, build_graph, translate
from tests.documents import paragraphs
from tests.runs import Book
from tests.standin import is_translation, reply

LINE = "Then the keeper carried the heavy lantern home."


def answer(*texts):
    return reply(
        [{"role": role, "content": text} for role, text in zip(("system", "user"), texts, strict=True)]
    )


def anthropic(body):
    budget = body.get("thinking", {}).get("budget_tokens", 0)
    if budget and (body["max_tokens"] <= budget or "temperature" in body):
        return None
    content = [{"type": "text", "text": answer(body["system"], body["messages"][0]["content"])}]
    usage = {"input_tokens": 100, "output_tokens": 10}
    return {"id": "1", "type": "message", "role": "assistant", "model": body["model"], "content": content} | {
        "stop_reason": "end_turn",
        "usage": usage,
    }


def gemini(body):
    text = answer(*(part["parts"][0]["text"] for part in (body["systemInstruction"], body["contents"][0])))
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}
    return {"candidates": [candidate], "usageMetadata": usage}


def ollama(body):
    message = {"role": "assistant", "content": answer(*(one["content"] for one in body["messages"]))}
    return {
        "message": message,
        "done": True,
        "done_reason": "stop",
        "prompt_eval_count": 100,
        "eval_count": 10,
    }


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        provider = ollama if "/api/chat" in self.path else anthropic if "/messages" in self.path else gemini
        data = json.dumps(answered := provider(body)).encode()
        self.send_response(200 if answered else 400)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def bodies(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        for name in ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "GOOGLE_GEMINI_BASE_URL", "OLLAMA_HOST"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        for name in ("ANTHROPIC_API_KEY", "GOOGLE_API_KEY"):
            monkeypatch.setenv(name, "not-a-real-key")
        yield server.bodies
        server.shutdown()


@pytest.mark.parametrize(
    "name", ["anthropic:claude-sonnet-5", "google_genai:gemini-3.8-flash", "ollama:qwen3:8b"]
)
def test_a_providers_model_is_named_on_the_command_line(cli, bodies, name):
    book = Book(cli, paragraphs(4), "--model", name, "--max-cost", 1, "--json")
    run = book.translate()
    assert (run.code, book.wrong(), len(bodies) > 1) == (0, [], True)
    assert (json.loads(run.out)["usage"]["cost"] == 0) == name.startswith("ollama")


@pytest.mark.parametrize(
    ("make", "sent"),
    [
        (lambda: ChatOllama(model="qwen3:8b", num_ctx=9000), ["num_predict", '"temperature": 0.3', "9000"]),
        (lambda: ChatGoogleGenerativeAI(model="gemini-2.5-flash"), ["maxOutputTokens"]),
        (
            lambda: ChatAnthropic(
                model="claude-haiku-4-5", thinking={"type": "enabled", "budget_tokens": 6000}
            ),
            ["max_tokens", "6000"],
        ),
    ],
)
def test_a_cap_and_a_temperature_go_as_each_class_takes_them(bodies, make, sent):
    result = translate(LINE, "de", model=make().with_retry(), max_cost=1, temperature=0.3)
    assert is_translation(LINE, result.translation)
    assert [part for part in sent if part not in json.dumps(bodies[0] | {"messages": ""})] == []
    assert ["takes no temperature" in one.message for one in result.problems] == [True] * ("6000" in sent)


def test_other_parameters_of_a_native_model_make_another_model(bodies):
    for top_k in (10, 20, 10):
        translate(LINE, "de", model=ChatOllama(model="qwen3:8b", top_k=top_k))
    assert [body["options"]["top_k"] for body in bodies] == [10, 20]


def test_a_missing_package_is_one_line_that_names_it(cli):
    run = Book(cli, [LINE], "--model", "cohere:command").translate()
    assert (run.code, run.err.count("\n"), "pip install langchain-cohere" in run.err) == (2, 1, True)


@pytest.mark.parametrize("name", ["qwen3:8b", "deepseek:7b", "ft:gpt-4o:org::1", "mistral:instruct"])
def test_other_names_with_a_colon_go_to_the_endpoint(server, name):
    translate(LINE, "de", model=name)
    assert server.calls[0].model == name


def test_a_caller_of_a_graph_cannot_choose_another_provider(server, bodies):
    with pytest.raises(InputError, match="another provider"):
        build_graph().invoke({"text": LINE, "target_language": "de"}, context={"model": "ollama:qwen3:8b"})
