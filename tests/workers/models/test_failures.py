import base64
import json
import socket
import time
import traceback
from email.utils import formatdate

import pytest

from tests.emulators.provider import Cut, Fail, Hang, Rules, Say
from tests.workers.models.conftest import READ, ask
from transom.config.schema import Profile
from transom.errors import ConfigError, Refused, RetryLater
from transom_workers.models.failures import from_response, kind_of, retry_after
from transom_workers.models.records import NoToolSupport, Overflow


@pytest.mark.parametrize(
    "fault", [Fail(500), Fail(529), Fail(429, retry_after=0), Cut("part"), Cut("part", cleanly=True), Say(""), Say(" ")]
)
async def test_a_passing_fault_is_retried(provider, call, kind, fault):
    provider.script(fault, Say("whole"))
    seen = []
    answer = await call(kind, on_text=seen.append)
    assert (answer.message.text, seen[-1], len(provider.requests)) == ("whole", "whole", 2)


async def test_retries_are_bounded_and_end_in_one_clear_message(provider, call, kind):
    provider.respond = lambda _: Fail(503, "We are down.")
    with pytest.raises(RetryLater, match=rf'^Profile "{kind}" \(\S+\) had a server error: We are down\. Try /retry'):
        await call(kind, retries=2)
    assert len(provider.requests) == 3


async def test_the_wait_that_the_server_asks_for_is_kept(provider, call, kind):
    arrivals = []
    provider.respond = lambda _: arrivals.append(time.monotonic()) or Fail(429, retry_after=0.2)
    with pytest.raises(RetryLater):
        await call(kind, retries=1)
    assert arrivals[1] - arrivals[0] >= 0.19


async def test_a_wait_past_the_timeout_is_handed_to_the_caller(provider, call, kind):
    provider.script(Fail(429, "Slow down.", retry_after=3600))
    with pytest.raises(RetryLater, match="rate-limited") as caught:
        await call(kind)
    assert (caught.value.after, len(provider.requests)) == (3600, 1)


def test_retry_after_is_seconds_or_a_date():
    assert [retry_after(header) for header in ("7", "0.5", "", "soon", "nan", "-1")] == [7, 0.5] + [None] * 4
    assert 500 < retry_after(formatdate(time.time() + 600, usegmt=True)) <= 600


@pytest.mark.parametrize("hang", [Hang(), Hang("so far"), Say("late", delay=600)])
async def test_a_silent_model_times_out(provider, call, kind, hang):
    provider.script(hang)
    with pytest.raises(RetryLater, match=r"silent for 0\.2 s.*timeout_seconds"):
        await call(kind, timeout_seconds=0.2)


async def test_a_model_that_keeps_writing_outlasts_the_timeout_but_not_the_deadline(provider, call):
    provider.script(Say("x" * 2000, chunks=2000, gap=0.02))
    with pytest.raises(RetryLater, match="deadline_seconds"):
        await call(timeout_seconds=2, deadline_seconds=2.3)


async def test_a_server_that_is_down_is_named_without_its_password(call, kind):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(RetryLater, match="could not be reached") as caught:
            await call(kind, base_url=f"http://me:hunter2@127.0.0.1:{closed.getsockname()[1]}")
    assert "hunter2" not in str(caught.value)


async def test_a_bad_key_is_not_retried_and_appears_nowhere(provider, call, kind, caplog):
    key = "wrong-" + "5ecret" * 3
    with pytest.raises(ConfigError, match="api_key") as caught:
        await call(kind, api_key=key)
    assert len(provider.refused) == 1
    assert key not in "".join(traceback.format_exception(caught.value)) + caplog.text


async def test_a_key_with_a_stray_character_is_a_config_error(provider, call, kind):
    with pytest.raises(ConfigError, match="api_key"):
        await call(kind, api_key="“pasted-with-quotes”")


async def test_secrets_that_a_server_quotes_are_scrubbed(provider, call, kind):
    provider.script(Fail(400, f"Bad route https://me:hunter2@proxy/x?key=abc123 for {provider.key}"))
    with pytest.raises(Refused) as caught:
        await call(kind)
    assert "rejected the request: Bad route https://me:[redacted]@proxy/x?key=[redacted] for " in str(caught.value)
    assert provider.key not in str(caught.value)


async def test_a_login_in_the_address_is_sent_as_basic_authentication(provider, call, served):
    provider.key = "Basic " + base64.b64encode(b"me:p@ss").decode()
    answer = await call(served, api_key=None, base_url=provider.url.replace("//", "//me:p%40ss@") + "/v1")
    assert answer.message.text == "re: hi"


async def test_a_missing_key_is_reported_before_any_request(call):
    with pytest.raises(ConfigError, match="ANTHROPIC_API_KEY"):
        await call("anthropic", api_key=None, base_url=None)


async def test_openais_key_is_not_handed_to_another_server(provider, call, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", provider.key)
    with pytest.raises(ConfigError):
        await call(api_key=None)
    assert provider.refused == ["Incorrect API key provided: no-key."]


async def test_an_unknown_model_is_a_config_error(provider, call, kind):
    provider.models["typo"] = Rules(exists=False)
    with pytest.raises(ConfigError, match=r"\(typo\) was not found"):
        await call(kind, model="typo")


async def test_a_request_over_the_window_is_an_overflow(provider, call, kind):
    provider.models["small"] = Rules(window=50)
    with pytest.raises(Overflow):
        await call(kind, ask("word " * 100), model="small")
    assert len(provider.refused) == 1


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Fail(400, "Your input exceeds the context window of this model."), Overflow),
        (Fail(400, "Too much.", code="context_length_exceeded"), Overflow),
        (Fail(400, "This model's maximum prompt length is 131072 but the request contains 200000 tokens."), Overflow),
        (Fail(413, "Request too large"), Overflow),
        (Fail(400, "Invalid 'messages[1].tool_calls[0].id': string too long. Expected a string with max"), Refused),
        (Fail(429, "You exceeded your current quota.", code="insufficient_quota"), ConfigError),
    ],
)
async def test_errors_that_litellm_misjudges_are_classified_rightly(provider, call, served, fault, error):
    provider.script(fault)
    with pytest.raises(error) as caught:
        await call(served, ask(tools=(READ,)))
    assert (type(caught.value), len(provider.requests)) == (error, 1)


async def test_reasoning_that_uses_up_the_output_is_not_paid_for_again(provider, call):
    provider.script(Say("", reasoning="on and on", cut_short=True))
    with pytest.raises(Refused, match="/think"):
        await call()
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("status", "text", "expected"),
    [
        (400, "the request exceeds the available context size, try increasing it", "overflow"),
        (400, "The input token count (9) exceeds the maximum number of tokens allowed (8).", "overflow"),
        (429, "Rate limit reached on tokens per min. Reduce the prompt length or try again later.", "rate_limit"),
        (404, "No endpoints found that support tool use.", "no_tools"),
        (400, '"auto" tool choice requires --enable-auto-tool-choice', "no_tools"),
        (500, "tools param requires --jinja flag", "no_tools"),
        (400, "Invalid schema for function 'x' in tools: 'oneOf' is not supported", "rejected"),
        (400, "API key not valid. Please pass a valid API key.", "key"),
        (400, "Your credit balance is too low", "credit"),
        (400, "You have reached your specified API usage limits. You will regain access on 2027-01-01.", "credit"),
        (429, "You exceeded your current quota, please check your plan and billing details.", "rate_limit"),
        (400, "API key expired. Please renew the API key.", "key"),
        (400, "The security token included in the request is expired", "key"),
        (400, "The provided model identifier is invalid.", "unknown_model"),
        (400, "The model `old` has been decommissioned and is no longer supported.", "unknown_model"),
        (400, "llama runner process has terminated: exit status 2", "server"),
        (424, "Failed dependency", "server"),
        (400, "This model does not support tool_choice 'required'.", "rejected"),
    ],
)
def test_other_servers_wordings_are_understood(status, text, expected):
    assert kind_of(status, text, with_tools=True) == expected


async def test_the_wait_in_geminis_body_is_kept(provider, start):
    server = {"provider": "gemini", "base_url": provider.url + "/v1beta", "api_key": provider.key}
    models = await start(Profile(name="g", model="gemini-flash-latest", **server))
    provider.script(Fail(429, "You exceeded your current quota.", retry_after=3600))
    with pytest.raises(RetryLater) as caught:
        await models.complete(models.get("g"), ask())
    assert (caught.value.after, len(provider.requests)) == (3600, 1)


async def test_an_error_that_only_mentions_tools_costs_them_for_one_request(provider, start, profile, kind):
    models = await start(profile(kind))
    provider.script(Fail(400, "This model does not support tools together with images."))
    with pytest.raises(NoToolSupport):
        await models.complete(models.get(kind), ask(tools=(READ,)))
    assert models.get(kind).tools


@pytest.mark.parametrize(
    "refusal",
    [
        "Reasoning is mandatory for this endpoint and cannot be disabled.",
        "Budget 0 is invalid. This model only works in thinking mode.",
        "`reasoning_effort` must be one of `low`, `medium`, or `high`",
    ],
)
async def test_a_model_that_must_think_is_asked_again_without_the_effort(provider, start, profile, served, refusal):
    models = await start(profile(served, reasoning=True, retries=0))
    provider.respond = lambda request: (
        Fail(400, refusal) if request.body.get("reasoning_effort") == "none" else Say("a")
    )
    for effort in ("off", "off", "high"):
        await models.complete(models.get(served), ask(effort=effort))
    assert [request.body.get("reasoning_effort") for request in provider.requests] == ["none", None, None, "high"]
    assert "reasoning_effort" not in models.body(models.get(served), ask(effort="off"))


async def test_an_effort_is_kept_when_leaving_it_out_does_not_help(provider, start, profile):
    models = await start(profile(reasoning=True))
    provider.script(*[Fail(400, "Bad thinking.")] * 2)
    with pytest.raises(Refused):
        await models.complete(models.get("compatible"), ask(effort="high"))
    await models.complete(models.get("compatible"), ask(effort="high"))
    assert provider.requests[-1].body["reasoning_effort"] == "high"


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("My salary is 91,000 and nobody may know", lambda text: f"Cannot render {text[3:30]}..."),
        ("pin 4417", lambda text: f"Cannot render {text}"),
        ("the password is swordfish", lambda text: "Cannot render 'swordfish'"),
        ("пароль меч", lambda text: f"Cannot render {json.dumps(text)}"),
        ("one\n4417", lambda text: f"Cannot render {[{'role': 'user', 'content': text}]}"),
    ],
)
async def test_an_error_never_repeats_what_was_said(provider, call, kind, said, quote):
    provider.script(Fail(400, quote(said)))
    with pytest.raises(Refused) as caught:
        await call(kind, ask(said))
    detail = str(caught.value).partition("Cannot render")[2].partition("[quotes the request]")
    assert detail[1] and not any(word in detail[0] + detail[2] for word in ("salary", "4417", "swordfish", "u04"))


def test_a_window_in_a_quoted_message_is_not_believed():
    said = "the maximum context length is 100 tokens"
    assert from_response(400, f"Cannot render {said}", {}, {"messages": [{"content": said}]}).window is None
