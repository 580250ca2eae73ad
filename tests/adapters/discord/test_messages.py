import pytest

from transom.adapter import Button, Chunk, File
from transom.errors import Refused, RetryLater
from transom.events import Remark


async def test_the_bots_role_addresses_it_and_other_mentions_do_not(rig, e):
    by_role = await rig.hear(e.group(1), f"<@&{e.bot_role}> /status")
    assert (by_role.addressed, by_role.text, by_role.groups) == (True, "/status", (e.group(1).chat, e.server))
    assert not (await rig.hear(e.group(1), "@everyone <@&555> lunch")).addressed


async def test_mentions_become_names(rig, e):
    text = f"ask <@{e.user_id(2)}> or <@&555> in <#{e.group(1).chat}> <:ship:12>, <@{e.bot_id}>, not <#1>"
    event = await rig.hear(e.group(1), text)
    assert (event.addressed, event.text) == (True, "ask @User 2 or @staff in #group-1 :ship:, @Transom, not <#1>")


async def test_a_reply_quotes_its_target_unless_that_is_gone(rig, e):
    first = await rig.hear(e.group(1), "build 812 failed")
    reply = await rig.hear(e.group(1), "why?", reply_to=first.id)
    assert reply.quoted == Remark(first.id, "User 1", "build 812 failed", user=e.user_id(1)) and not reply.addressed
    assert (await rig.hear(e.group(1), "why?", reply_to="1")).quoted is None


async def test_notices_and_previews_start_nothing(rig, e):
    link = await rig.hear(e.dm(1), "https://example.org")
    await e.unfurl(e.dm(1), link.id)
    await e.say(e.dm(1), 1, "", extra={"type": 6})
    await rig.hear(e.dm(1), "next")
    assert len(rig.host.offers) == 2


async def test_an_event_that_the_sdk_cannot_read_at_all_costs_only_itself(rig, e):
    e.dispatch("CHANNEL_CREATE", {})
    assert (await rig.hear(e.dm(1), "next")).text == "next"


@pytest.mark.parametrize(("length", "expected"), [(1500, False), (1990, True), (2500, False), (4000, True)])
async def test_a_message_at_the_length_limit_may_continue(rig, e, length, expected):
    assert (await rig.hear(e.dm(1), "x" * length)).may_continue is expected


async def test_a_thread_that_the_sdk_has_not_seen_is_looked_up_once(rig, e):
    thread = e.thread_under(e.group(1), "77", archived=True)
    assert [(await rig.hear(thread, text)).address for text in "ab"] == [thread, thread]
    assert len(rig.calls("get_channel")) == 1


@pytest.mark.parametrize("replies", [2, 110])
async def test_the_backlog_has_the_root_and_the_latest_replies(rig, e, replies):
    card = {"embeds": [{"type": "rich", "title": "build 812 failed"}]}
    thread = e.thread_under(e.group(1), await e.say(e.group(1), 9, "", bot=True, extra=card))
    for n in range(replies):
        await e.say(thread, 2, f"reply {n}")
    await e.say(thread, 1, "which build?", mention=True)
    await e.say(thread, 2, "later")
    await rig.until(lambda: len(rig.host.events) == replies + 3)
    backlog = await rig.adapter.backlog(next(event for event in rig.host.events if event.addressed))
    expected = [("User 9", "build 812 failed"), *[("User 2", f"reply {n}") for n in range(replies)][-100:]]
    assert [(said.speaker, said.text) for said in backlog] == expected


async def test_each_part_of_long_code_is_fenced_and_tagged(rig, e):
    for chunk in rig.adapter.render("```python\n" + "print('one of two hundred lines')\n" * 200 + "```"):
        await rig.send(e.dm(1), chunk)
    assert {(post.raw[:10], post.raw[-4:], post.raw.count("```")) for post in e.posts(e.dm(1))} == {
        ("```python\n", "\n```", 2)
    }


async def test_even_unescaped_mentions_ping_nobody(rig, e):
    raw = Chunk("@everyone @here <@&555> <@1> https://example.org", "")
    await rig.adapter.edit(e.group(1), await rig.send(e.group(1), raw), rig.post(raw))
    (post,) = e.posts(e.group(1))
    assert (post.pings, post.unfurls) == ([], False)


async def test_a_send_whose_answer_was_lost_is_posted_once_across_a_restart(rig, e):
    e.lost_answers = 1
    with pytest.raises(RetryLater):
        await rig.send(e.dm(1), "hello", key="chunk-1")
    assert len(rig.calls("create_message")) == 1
    await rig.stop()
    message_id = await rig.send(e.dm(1), "hello", key="chunk-1")
    assert [post.id for post in e.posts(e.dm(1))] == [message_id]


async def test_an_answer_arrives_even_where_the_bot_may_not_reply(rig, e):
    question = await rig.hear(e.group(1), "hi")
    await rig.send(e.group(1), "linked", reply_to=question.id)
    await rig.send(e.group(1), "target deleted", reply_to="1")
    e.may_read_history = False
    await rig.send(e.group(1), "no permission", reply_to=question.id)
    assert [post.reply_to for post in e.posts(e.group(1))] == [question.id, "", ""]


async def test_buttons_fill_rows_and_may_share_a_command(rig, e):
    await rig.send(e.dm(1), "Pick", buttons=tuple(Button(str(n) * 90, "/status") for n in range(7)))
    assert e.posts(e.dm(1))[0].buttons == [str(n) * 80 for n in range(7)]


async def test_refusals_name_the_next_step(idle, e):
    e.block(e.group(1))
    with pytest.raises(Refused, match="View Channel"):
        await idle.send(e.group(1), "hello")
    with pytest.raises(Refused, match="too large"):
        await idle.send(e.dm(1), File("big.bin", "application/octet-stream", bytes(10 * 2**20 + 1)))
    with pytest.raises(Refused, match="deleted"):
        await idle.adapter.edit(e.dm(1), "1", idle.post("hello"))
