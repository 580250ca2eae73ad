from tests.support.waiting import until
from transom.conversations import conversations
from transom.db.store import StoreUnavailable


async def test_a_message_that_could_not_be_stored_uses_up_none_of_the_rate_limit(bot, monkeypatch):
    heard, failures = conversations.heard, [StoreUnavailable("The disk is full.")]

    def fails_once(*arguments, **keywords):
        if failures:
            raise failures.pop()
        heard(*arguments, **keywords)

    await bot.start(limits={"messages_per_minute": 1})
    monkeypatch.setattr(conversations, "heard", fails_once)
    await bot.say("hello")
    await until(bot.texts)
    assert bot.texts() == ["re: hello"]
    assert "more than 1 messages" in await bot.ask("again")
