"""Telegram's own features, and the plain way when it refuses them."""

import pytest

from transom.adapter import Button, Chunk, File, Post, Stream
from transom.errors import Refused
from transom.events import Sender

HELLO = Chunk("hello", "hello")


async def test_an_answer_grows_in_one_draft_and_only_in_a_private_chat(api, adapter):
    assert adapter.can_stream(api.dm(1)) and not adapter.can_stream(api.group(1))
    for markdown in ("", "The **ans", "The **answer**", "word " * 1000 + "end"):
        assert await adapter.stream(api.dm(1), "", Stream(markdown, "turn-1")) == ""
    ids, texts = zip(*api.drafts[api.dm(1)], strict=True)
    assert (len(set(ids)), texts[2], texts[3][-3:]) == (1, "The answer", "end")
    assert (api.posts(api.dm(1)), api.refused) == ([], [])


async def test_a_refused_draft_is_remembered_for_its_chat_and_an_old_server_for_all(api, adapter):
    api.block(api.dm(1))
    with pytest.raises(Refused):
        await adapter.stream(api.dm(1), "", Stream("a", "k"))
    assert [adapter.can_stream(api.dm(user)) for user in (1, 2)] == [False, True]
    api.withdraw("sendMessageDraft")
    with pytest.raises(Refused):
        await adapter.stream(api.dm(2), "", Stream("a", "k"))
    assert not adapter.can_stream(api.dm(3))


async def test_later_parts_stay_among_the_comments_and_elsewhere_quote_nothing(api, adapter, host):
    group = api.group(1)
    article = await api.say(group, 777000, "News", extra={"is_automatic_forward": True})
    comment = await api.say(group, 1, "explain", mention=True, reply_to=article)
    plain = await api.say(group, 1, "explain", mention=True)
    for _ in range(3):
        await host.next()
    for content in (HELLO, File("a.md", "text/markdown", b"a")):
        sent = await adapter.send(group, Post(content, "k", continues=comment))
        assert api.messages[group.chat, sent]["message_thread_id"] == int(article)
    await adapter.send(group, Post(HELLO, "k", continues=plain))
    assert api.posts(group)[-1].reply_to == ""


async def test_an_admin_bot_answers_only_the_asker_and_any_other_answers_everyone(api, adapter):
    api.is_admin = True
    await adapter.send(api.group(1), Post(HELLO, "k", only_for="5"))
    assert (api.private[api.group(1), "5"], api.posts(api.group(1))) == (["hello"], [])
    api.is_admin = False
    for _ in range(2):
        await adapter.send(api.group(2), Post(HELLO, "k", only_for="5"))
    assert len(api.posts(api.group(2))) == 2
    assert sum("ephemeral_message_parameters" in call.params for call in api.calls) == 2


@pytest.mark.parametrize(("text", "messages"), [("ask @other", 1), ("x" * 4096, 2)], ids=["short", "full"])
async def test_a_mention_notifies_one_person(api, adapter, text, messages):
    (chunk,) = adapter.render(text)
    await adapter.send(api.group(1), Post(chunk, "k", mention=Sender("5", "@all <b>")))
    posts = api.posts(api.group(1))
    assert "\n".join(post.text for post in posts) == f"@all <b>\n{text}" and len(posts) == messages
    assert [ping for post in posts for ping in post.pings] == ["tg://user?id=5"]


async def test_spent_buttons_are_removed_and_the_text_stays(api, adapter, host):
    sent = await adapter.send(api.dm(1), Post(HELLO, "k", buttons=(Button("Retry", "/retry"),)))
    await api.press(api.dm(1), 1, sent, "Retry")
    pressed_on = (await host.next()).pressed_on
    for _ in range(2):
        await adapter.remove_buttons(api.dm(1), pressed_on)
    assert [(post.text, post.buttons) for post in api.posts(api.dm(1))] == [("hello", [])]
