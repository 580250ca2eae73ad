import asyncio

import pytest
from yarl import URL

from transom.errors import ConfigError, RetryLater


async def test_check_gives_an_invite_link_with_the_permissions_needed(idle):
    query = URL((await idle.adapter.check()).splitlines()[0].split()[-1]).query
    assert query["scope"] == "bot applications.commands"
    assert int(query["permissions"]) == sum(1 << bit for bit in (10, 11, 15, 16, 35, 38))


async def test_a_missing_intent_is_named_and_not_retried(idle, e):
    e.message_content = False
    for call in (idle.adapter.check(), idle.adapter.run(idle.host)):
        with pytest.raises(ConfigError, match="Message Content Intent"):
            await call
    assert len(idle.calls("IDENTIFY")) == 1


async def test_a_dropped_connection_is_resumed_at_the_configured_address(idle, e):
    e.resume_url = f"{e.socket_url}-elsewhere"
    await idle.start()
    e.disconnect()
    assert (await idle.hear(e.dm(1), "in the gap")).text == "in the gap"
    assert (len(idle.calls("IDENTIFY")), len(idle.calls("RESUME"))) == (1, 1)


async def test_a_lost_session_is_caught_up_before_newer_messages(rig, e):
    thread = e.thread(e.group(1), 42)
    await rig.hear(thread, "one")
    e.disconnect(resumable=False)
    await e.say(thread, 1, f"<@&{e.bot_role}> two")
    await e.ready()
    await e.say(thread, 1, "three")
    missed, live = await rig.next(), await rig.next()
    assert (missed.text, missed.addressed, missed.address, missed.direct) == ("two", True, thread, False)
    assert (live.text, len(rig.calls("IDENTIFY"))) == ("three", 2)


async def test_catch_up_finds_new_threads_in_allowed_groups_but_not_what_was_answered(rig, e):
    await rig.hear(e.dm(1), "before")
    await rig.stop()
    thread = e.thread(e.group(1), 42)
    await e.say(thread, 1, "answered, then forgotten", mention=True)
    await rig.send(thread, "an answer")
    await e.say(e.group(2), 1, "not allowed", mention=True)
    await e.say(thread, 1, "missed", mention=True)
    rig.configure(allow_groups=[e.group(1).chat])
    await rig.start()
    assert (await rig.next()).text == "missed"
    assert e.group(2).chat not in {call.params["channel"] for call in rig.calls("get_messages")}


async def test_a_channel_that_cannot_be_read_does_not_hold_up_its_live_messages(rig, e):
    await rig.hear(e.group(1), "before")
    await rig.stop()
    e.block(e.group(1))
    await rig.start()
    assert (await rig.hear(e.group(1), "after")).text == "after"


async def test_a_lasting_outage_is_reported(rig, e):
    e.outage(True)
    with pytest.raises(RetryLater, match="keeps dropping"):
        await rig.task


async def test_a_token_that_is_reset_ends_the_run(rig, e):
    e.disconnect(code=4004)
    with pytest.raises(ConfigError, match=r"discord\.token"):
        await rig.task


async def test_a_crash_loop_cannot_use_up_the_days_sessions(idle, e, caplog):
    e.identifies_left = 10
    idle.task = asyncio.create_task(idle.adapter.run(idle.host))
    await idle.until(lambda: "waits 4320 s" in caplog.text)
    await idle.send(e.dm(1), "sending still works")
    assert idle.calls("IDENTIFY") == []
