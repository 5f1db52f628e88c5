"""The stand-in over HTTP."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, RemoteDisconnected
from urllib.parse import urlsplit

import openai
import pytest

from tests.standin import PROVIDER_FAULTS, REPLY_FAULTS, StandIn, translation
from tests.standin.test_model import PROSE, messages, sources, texts

SOURCES = ["Good morning to you.", f"<g1>Listen</g1>: {PROSE}", "Good night."]
BODY = {"model": "any", "messages": messages("translate", sources(*SOURCES))}


@pytest.fixture
def server():
    with StandIn() as server:
        yield server


def post(server, timeout=30, **fields):
    with closing(HTTPConnection(urlsplit(server.base_url).netloc, timeout=timeout)) as connection:
        connection.request("POST", "/v1/chat/completions", json.dumps(BODY | fields))
        response = connection.getresponse()
        return response.status, response.read().decode()


def content(server, **fields):
    return json.loads(post(server, **fields)[1])["choices"][0]["message"]["content"]


def test_the_openai_client_is_served_and_recorded(server):
    server.key, server.reasoning_tokens = "secret", 7
    with openai.OpenAI(base_url=server.base_url, api_key="secret") as client:
        completion = client.chat.completions.create(**BODY)
        vectors = client.embeddings.create(model="any", input=["a red boat", "Boat, red, a", "no"]).data
        with pytest.raises(openai.AuthenticationError, match="mistaken"):
            client.with_options(api_key="mistaken").chat.completions.create(**BODY)
    call = server.calls[0]
    assert texts(completion.choices[0].message.content) == [translation(source) for source in SOURCES]
    assert (call.step, call.sources, call.sent) == ("translate", SOURCES, True)
    assert completion.usage.completion_tokens == call.completion_tokens
    assert completion.usage.completion_tokens_details.reasoning_tokens == 7
    assert vectors[0].embedding == vectors[1].embedding != vectors[2].embedding


@pytest.mark.parametrize("kind", REPLY_FAULTS)
def test_a_reply_fault_strikes_once(server, kind):
    fault = server.fail(kind, when="harbour")
    spoilt, healthy = content(server), content(server)
    assert spoilt != healthy
    assert texts(healthy) == [translation(source) for source in SOURCES]
    assert fault.hits == 1
    if kind not in ("refused", "filtered", "reasoning_only"):
        assert healthy.splitlines()[0] in spoilt


@pytest.mark.parametrize("kind", sorted(PROVIDER_FAULTS.keys() - {"stall", "dropped_connection"}))
def test_a_provider_fault_is_no_whole_completion(server, kind):
    server.fail(kind)
    status, body = post(server)
    assert status != 200 or not ('"content"' in body and '"usage"' in body)
    assert [call.fault for call in server.calls] == [kind]
    assert content(server)


def test_a_stalled_or_dropped_call_gets_no_reply(server):
    server.fail("dropped_connection")
    with pytest.raises(RemoteDisconnected):
        post(server)
    server.fail("stall")
    with pytest.raises(TimeoutError):
        post(server, timeout=0.2)
    assert not any(call.sent for call in server.calls)


def test_a_fault_keeps_to_its_source_step_and_model(server):
    server.fail("refused", when="not there", times=None)
    server.fail("refused", step="improve", times=None)
    server.fail("refused", model="weak", times=None)
    assert texts(content(server))
    assert not texts(content(server, model="weak"))


def test_limits(server):
    assert '"length"' in post(server, max_tokens=20)[1]
    assert 15 <= server.calls[0].completion_tokens <= 20
    server.rejected_parameters = ["temperature"]
    assert json.loads(post(server, temperature=0)[1])["error"]["param"] == "temperature"
    server.context_window = 100
    assert "context_length_exceeded" in post(server)[1]
    server.overflow = "llama.cpp"
    assert "exceed_context_size_error" in post(server)[1]
    server.overflow, server.context_window = "truncate", 40
    assert texts(content(server)) == [translation(SOURCES[-1])]
    assert server.calls[-1].prompt_tokens == 40


def test_calls_past_the_limit_are_throttled(server):
    arrived = threading.Barrier(64, timeout=30)
    server.max_concurrent, server.on_request = 60, lambda call: arrived.wait()
    with ThreadPoolExecutor(64) as pool:
        statuses = list(pool.map(lambda _: post(server)[0], range(64)))
    assert (statuses.count(200), statuses.count(429), server.peak_concurrency) == (60, 4, 60)


def test_latency_follows_the_length_of_the_reply(server):
    post(server)
    [call] = server.calls
    server.latency, server.jitter, server.time_scale = True, 0, 0.1
    assert server.seconds(call) == pytest.approx((0.5 + call.completion_tokens / 80) / 10)
