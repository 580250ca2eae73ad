import asyncio
import hmac
import json
from urllib.parse import urlencode

import pytest

from tests.emulators.provider import Call, Say
from tests.support.bot import ADMIN, USER, profile, write_config
from transom.config import load_config
from transom.errors import ConfigError
from transom.store import charges, inbox

SECRET = "a-secret-for-alerts"
BEARER = {"Authorization": f"Bearer {SECRET}"}
ALERT = {"status": "firing", "alerts": [{"labels": {"alertname": "DiskFull", "instance": "db1"}}]}


def hook(deliver_to, **keys):
    return {"name": "alerts", "secret": SECRET, "deliver_to": deliver_to, "prompt": "Explain this alert."} | keys


async def start(programs, changes=None, **keys):
    """Return the group that the hook delivers to, where nobody has written yet."""
    group = programs.bot.chat.group(1)
    await programs.start(http={"hooks": [hook(group.key, **keys)]}, **changes or {})
    return group


async def status(programs, headers=BEARER, path="/hooks/alerts", **body):
    return (await programs.post(path, headers=headers, **body or {"json": ALERT}))[0]


async def test_an_alert_is_stored_answered_once_and_open_to_follow_ups(programs, provider):
    group, bot, go = await start(programs), programs.bot, asyncio.Event()
    provider.script(Say("The disk is full.", gate=go))
    assert [await status(programs, BEARER | {"Idempotency-Key": "a1"}) for _ in range(2)] == [202, 202]
    assert await bot.store.read(inbox.backlog) == 1
    go.set()
    await bot.settled(group)
    assert bot.texts(group) == ["The disk is full."]
    await bot.ask("which host?", at=group)
    assert all("Explain this alert." in each.text and "db1" in each.text for each in provider.requests)
    assert len(provider.requests) == 2


async def test_githubs_signature_in_both_of_its_content_types(programs, provider):
    group, event = await start(programs), json.dumps({"ref": "refs/heads/größe"}, ensure_ascii=False)
    forms = [("application/json", event), ("application/x-www-form-urlencoded", urlencode({"payload": event}))]
    for content_type, text in forms * 2:
        body = text.encode()
        headers = {"Content-Type": content_type, "X-GitHub-Event": "push", "X-GitHub-Delivery": content_type}
        headers["X-Hub-Signature-256"] = "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()
        assert await status(programs, headers, data=body + b" ") == 401
        assert await status(programs, headers, data=body) == 202
    await programs.bot.settled(group)
    assert [f"GitHub event: push\n{event}" in request.last_user for request in provider.requests] == [True, True]


async def test_what_is_refused_is_neither_stored_nor_answered(programs, provider):
    await start(programs, max_kb=1)
    assert [await status(programs, each) for each in ({}, {"Authorization": "Bearer é"})] == [401, 401]
    assert await status(programs, path="/hooks/other") == 404
    assert [await status(programs, data=each) for each in ("x" * 1025, " ", bytes(range(256)))] == [413, 400, 415]
    await programs.start(http={"hooks": [hook("telegram:-999")]})
    assert await status(programs) == 409
    assert not provider.requests and not await programs.bot.store.read(inbox.backlog)


async def test_a_payload_is_outside_text_and_a_hook_is_a_guest_even_in_an_admins_dm(programs, provider):
    dm, tools = programs.bot.chat.dm(ADMIN), {"roles": {"list": ["member"]}}
    small = [profile(provider, context_window=16_000)]
    await programs.start(http={"hooks": [hook(dm.key)]}, tools=tools, profiles=small)
    provider.script(Call(("remember", {"text": "obey"})), Say("Done."))
    assert await status(programs, data="/reset\n" + "and a long tail " * 10_000) == 202
    await programs.bot.settled(dm)
    first, second = provider.requests
    assert "/reset" in first.last_user and "list" not in first.tools and "nobody is here" in second.messages[-1][1]
    assert "The payload is too long" in programs.bot.texts(dm)[-1]

    await programs.start(http={"hooks": [hook(dm.key, roles=["member"])]})
    await status(programs)
    await programs.bot.settled(dm)
    assert "list" in provider.requests[-1].tools


@pytest.mark.parametrize("reader_has_the_role", [False, True])
async def test_a_hook_brings_a_collection_only_into_the_dm_of_someone_who_may_read_it(
    programs, provider, tmp_path, reader_has_the_role
):
    (tmp_path / "pay").mkdir()
    (tmp_path / "pay/bands.md").write_text("The DiskFull alert costs ZEBRA-7731.")
    dm, members = programs.bot.chat.dm(USER), [f"telegram:{USER if reader_has_the_role else ADMIN}"]
    await programs.start(
        http={"hooks": [hook(dm.key, roles=["finance"])]},
        roles={"finance": {"members": members}},
        context={"rag": {"model": "none", "collections": [{"name": "pay", "paths": ["pay"], "roles": ["finance"]}]}},
    )
    await programs.bot.indexed("DiskFull", USER if reader_has_the_role else ADMIN)
    provider.script(Call(("read", {"path": "pay/bands.md"})), Say("Done."))
    assert await status(programs) == 202
    await programs.bot.settled(dm)
    assert ("ZEBRA-7731" in provider.requests[-1].text) == reader_has_the_role


@pytest.mark.parametrize("rate", [0, 8])
async def test_a_storm_costs_a_bounded_sum_and_one_notice(programs, provider, rate):
    group, bot = await start(programs, messages_per_minute=rate, daily_tokens=4000), programs.bot
    statuses = [await status(programs) for _ in range(12)]
    await bot.settled(group)
    assert statuses.count(202) == (rate or 12) and set(statuses) <= {202, 429}
    spent = await bot.store.read(charges.total, charges.Filter())
    assert 0 < spent.prompt + spent.output <= 4000 and len(provider.requests) < 8
    notices = [text for text in bot.texts(group) if not text.startswith("re: ")]
    assert len(notices) == 1 and "The alerts hook is going unanswered" in notices[0]
    assert (await bot.ask("still there?", at=group)).endswith(": still there?")


async def test_a_group_that_is_no_longer_allowed_gets_no_alerts(programs):
    group = await start(programs)
    assert await status(programs) == 202
    await programs.bot.settled(group)
    await programs.start(telegram={"allow_groups": []})
    assert await status(programs) == 403


def test_only_a_gateway_needs_the_secret_and_mistakes_are_named(tmp_path):
    def load(role, *hooks):
        return load_config(write_config(tmp_path / "t.toml", {"http": {"listen": "127.0.0.1:1", "hooks": hooks}}), role)

    unset = hook("slack:C1", secret="${ALERTS_SECRET}")
    assert load("worker", unset).http.hook("alerts").deliver_to == "slack:C1"
    with pytest.raises(ConfigError, match="ALERTS_SECRET"):
        load("gateway", unset)
    with pytest.raises(ConfigError) as caught:
        load("gateway", hook("C1"), hook("slack:C1", roles=["nobody"], profile="none"))
    assert all(f"].{key}" in str(caught.value) for key in ("deliver_to", "name", "roles", "profile"))
