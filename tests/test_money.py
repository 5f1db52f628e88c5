"""The cost cap is never exceeded, and usage is what the provider counted."""

import json
import random
import threading
from pathlib import Path

import pytest
from genai_prices import Usage, calc_price

from glossweave import translate
from glossweave.errors import Stopped
from tests import children, documents
from tests.runs import MARK, Book, drafted, marked, rewrite

INPUT, OUTPUT = 2, 10
PRICED = ("--set", f"input_price={INPUT}", "--set", f"output_price={OUTPUT}", "--set", "chunk_tokens=150")


def billed(calls):
    return sum(call.prompt_tokens * INPUT + call.completion_tokens * OUTPUT for call in calls) / 1e6


@pytest.mark.parametrize("to", ["de", "de,fr,ru"])
def test_the_cap_holds_across_resumes_and_a_higher_one_finishes(cli, server, to):
    server.latency, server.time_scale = True, 0.01
    book, cap = Book(cli, documents.paragraphs(16), *PRICED, to=to), 0.02
    for _ in range(40):
        for _ in range(2):
            run = book.translate("--max-cost", cap)
            assert billed(server.calls) <= cap
        if run.code == 0:
            break
        assert run.code == 4 and "a higher --max-cost resumes" in run.err
        cap *= 2
    assert cap > 0.04 and all(book.wrong(language) == [] for language in to.split(","))
    assert sorted(drafted(server.calls)) == sorted(book.paragraphs * len(to.split(",")))


def test_a_finished_language_still_counts_until_the_command_is_done(cli, server, folder):
    book = Book(cli, documents.paragraphs(16), *PRICED, "--quality", "fast", to="de,fr")
    finished = threading.Event()

    def french_fails_last(call):
        if "French" in call.prompt and not finished.is_set():
            while not (folder / "book.de.txt").exists():
                finished.wait(0.02)
            finished.set()
            server.fail("insufficient_quota")

    server.on_request = french_fails_last
    assert book.translate().code == 4 and book.wrong("de") == []
    cap = billed(server.calls) * 1.8
    assert book.translate("--max-cost", cap).code == 4 and billed(server.calls) <= cap


def test_calls_in_flight_at_a_kill_count_against_the_cap(cli, server):
    book = Book(cli, documents.paragraphs(2), *PRICED, "--quality", "fast", "--max-cost", 0.028)
    server.on_request = lambda call: child.kill()
    child = children.start(book.command)
    assert children.exit_code(child) < 0
    server.on_request = None
    assert book.translate().code == 4 and len(server.calls) == 1
    assert book.translate("--max-cost", 0.07).code == 0


@pytest.mark.parametrize("trouble", ["looped", "reasoning_only", "shortened"])
def test_the_cap_holds_when_repairs_burn_money(cli, server, trouble):
    server.fail(trouble, when=MARK, times=None)
    book = Book(cli, marked(6, 1, 3, 5), *PRICED, "--set", "prepass=false", "--max-cost", 0.05)
    assert book.translate().code == 4 and 0 < billed(server.calls) <= 0.05


def test_an_output_cap_of_the_users_own_is_budgeted_for(server):
    prices = {"input_price": INPUT, "output_price": OUTPUT}
    with pytest.raises(Stopped, match="cost cap"):
        translate("Good morning.", "de", max_cost=0.05, extra_body={"max_tokens": 8000}, **prices)
    assert not server.calls


def test_a_cap_needs_a_price(cli, server):
    book = Book(cli, documents.paragraphs(2), "--max-cost", 1)
    run = book.translate()
    assert run.code == 2 and "needs the price of stand-in" in run.err and not server.calls
    run = book.translate("--model", "gpt-4o-mini", "--json")
    assert run.code == 0 and 0 < json.loads(run.out)["usage"]["cost"] < 0.01


def test_a_fallback_without_a_price_is_refused_before_anything_is_spent(cli, server):
    flags = ("--model", "gpt-4o-mini", "--fallback-models", "unlisted", "--max-cost", 1)
    run = Book(cli, documents.paragraphs(2), *flags).translate()
    assert run.code == 2 and "needs the price of unlisted" in run.err and not server.calls


def test_usage_is_reported_by_step_with_retries_and_reasoning(cli, server):
    server.reasoning_tokens = 30
    server.fail("server_error", step="reflect")
    server.fail("shortened", when=MARK)
    usage = json.loads(Book(cli, marked(8, 3), *PRICED, "--json").translate().out)["usage"]
    answered = [call for call in server.calls if call.status == 200]
    assert usage["cost"] == pytest.approx(billed(answered))
    assert usage["steps"].keys() == {call.step for call in answered}
    for step, spent in usage["steps"].items():
        calls = [call for call in answered if call.step == step]
        assert (spent["calls"], spent["retries"]) == (len(calls), step == "reflect")
        assert spent["reasoning_tokens"] == 30 * len(calls) and spent["cost"] == pytest.approx(billed(calls))


def test_a_dry_run_calls_nothing_and_comes_close(cli, server, folder):
    book = Book(cli, documents.paragraphs(100), *PRICED[:4], "--json")
    estimate = json.loads(book.translate("--dry-run").out)
    assert not server.calls and [path.name for path in folder.iterdir()] == ["book.txt"]
    usage = json.loads(book.translate().out)["usage"]
    assert estimate["seconds"] > 0
    for figure in ("calls", "input_tokens", "output_tokens", "cost"):
        assert estimate["usage"][figure] == pytest.approx(usage[figure], rel=0.2)


@pytest.mark.parametrize("seed", range(4))
def test_the_cap_and_the_report_follow_tiers_caches_and_useless_answers(cli, server, seed):
    rng, bills = random.Random(seed), []

    def serve(call, response):
        body, read, tier = response.body, call.prompt_tokens, rng.choice(["default", "flex", "priority"])
        cached, written = rng.randrange(read // 2), rng.randrange(read // 2)
        body["service_tier"] = tier
        body["usage"]["prompt_tokens_details"] = {"cached_tokens": cached, "cache_write_tokens": written}
        if rng.random() < 0.2:
            body["choices"] = rng.choice([None, []])
        used = Usage(
            input_tokens=read,
            output_tokens=call.completion_tokens,
            cache_read_tokens=cached,
            cache_write_tokens=written,
        )
        bills.append(
            float(calc_price(used, "gpt-6.1-terra", price_context={"service_tier": tier}).total_price)
        )

    rewrite(server, serve)
    flags = ("--model", "gpt-6.1-terra", "--set", "chunk_tokens=150", "--set", "retries=9", "--json")
    book, cap = Book(cli, documents.paragraphs(20), *flags), rng.uniform(0.02, 0.04)
    while True:
        run = book.translate("--max-cost", cap)
        assert sum(bills) <= cap and json.loads(run.out)["usage"]["cost"] == pytest.approx(sum(bills))
        if run.code != 4:
            break
        cap *= 1.5
    assert run.code == 0 and cap > 0.04


def test_flex_is_asked_for_and_costs_half(cli, server):
    server.reasoning_tokens = 30
    rewrite(server, lambda call, response: response.body.update(service_tier=call.body.get("service_tier")))
    book = Book(cli, documents.paragraphs(2), "--model", "gpt-6.1-terra", "--json", "--retranslate")
    for flags in (["--dry-run"], []):
        usual, flex = (
            json.loads(book.translate(*flags, *tier).out)["usage"] for tier in ([], ["--tier", "flex"])
        )
        assert flex["cost"] == pytest.approx(usual["cost"] / 2)
    assert flex["reasoning_tokens"] == usual["reasoning_tokens"] > 0


def test_a_local_model_is_not_priced_as_its_hosted_namesake(server):
    assert translate("Good morning.", "de", model="deepseek-r1:8b", max_cost=0).usage.cost == 0
    assert server.calls[0].model == "deepseek-r1:8b"


def test_text_that_is_in_the_target_language_is_not_paid_for(server):
    english, german = (
        documents.paragraphs(8),
        "Der Wärter steigt jeden Abend die Treppe hinauf und zündet die Lampe an.",
    )
    result = translate("\n\n".join([*english, german]), "en", allow_gaps=True)
    assert result.translation.split("\n\n")[:-1] == english and set(drafted(server.calls)) == {german}
    assert "in English already" in result.problems[0].message


def test_a_dry_run_with_a_glossary_comes_close(cli, server):
    Path("terms.csv").write_text("source,target\nkeeper,Wärter\nbrother,Bruder\nlantern,Laterne\n", "utf-8")
    book = Book(cli, documents.paragraphs(100), "--glossary", "terms.csv", "--json")
    estimate, real = (json.loads(book.translate(*flags).out)["usage"] for flags in (["--dry-run"], []))
    assert estimate["calls"] == pytest.approx(real["calls"], rel=0.2)
