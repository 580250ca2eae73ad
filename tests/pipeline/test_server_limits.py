"""Whole chats on a server with a limit that nobody stated."""

import asyncio
import io
import random
import time

import pytest
from PIL import Image

from tests.emulators.provider import Fail, Rules, Say
from tests.support.bot import OTHER, profile
from tests.support.waiting import until
from transom.adapter import File
from transom.billing import model_limits, spend
from transom.billing.model_limits import ModelLimit
from transom.broker.local import LocalBroker
from transom_workers.models.limits import SharedLimits

FILLER = "The weather was fine and nothing much happened that day. " * 60
TAMIL = "இன்று வானிலை நன்றாக இருந்தது. " * 30
LM_STUDIO = (
    "The number of tokens to keep from the initial prompt is greater than the context length "
    "(n_keep: {size}>= n_ctx: {window}). Try to load the model with a larger context length."
)


async def chat(bot, text, turns, **options):
    for day in range(turns):
        assert (await bot.ask(f"day {day}. {text}", **options)).startswith("Noted.")


@pytest.mark.parametrize(
    ("rules", "text", "windows"),
    [
        (Rules(window=4096, too_long=LM_STUDIO), FILLER, (4096, 4096)),
        (Rules(window=4096, too_long="Nope."), FILLER, (3600, 4096)),
        (Rules(max_bytes=18_000, too_long="Nope."), TAMIL, (4000, 4500)),
    ],
    ids=["lm-studio", "tokens", "bytes"],
)
async def test_a_limit_is_found_once_and_outlasts_a_restart(bot, provider, rules, text, windows):
    provider.models["main-model"] = rules
    provider.respond = lambda _: Say("Noted.")
    await bot.start()
    await chat(bot, text, 6)
    refusals = len(provider.refused)
    assert refusals and windows[0] <= (await bot.ledger())["window"] <= windows[1]

    await bot.start()
    await chat(bot, text, 6, user=OTHER)
    assert len(provider.refused) == refusals


async def test_the_filler_that_a_server_accepts_is_billed_to_the_bot(bot, provider):
    provider.models["main-model"] = Rules(window=4096, too_long="Nope.")
    provider.respond = lambda _: Say("Noted.")
    await bot.start()
    await chat(bot, FILLER, 6)
    fillers = [each for each in provider.requests if "Reply with the word OK" in each.last_user]
    billed = await bot.store.read(spend.total, spend.Filter(spend.THE_BOT))
    assert billed.calls == billed.estimated == len(fillers) > 2
    assert billed.prompt == pytest.approx(sum(each.prompt_tokens for each in fillers), rel=0.02)


async def test_a_worker_that_is_running_takes_up_what_another_found(store):
    broker = LocalBroker()
    finder, other = SharedLimits(store, broker), SharedLimits(store, broker)
    following = asyncio.create_task(other.follow())
    await store.read(model_limits.every)  # Time enough for it to start listening.
    lapsed, limit = (ModelLimit(name, 4096, None, "", time.time() + left) for name, left in (("a", -1), ("b", 60)))
    await finder.keep(lapsed)
    await finder.keep(limit)
    await until(lambda: other.get("b") == limit)
    following.cancel()
    assert other.get("a") is None


async def test_an_image_over_a_cap_on_bytes_costs_neither_the_window_nor_the_chat(bot, provider):
    provider.models["main-model"] = Rules(max_bytes=200_000, too_long="Nope.")
    provider.respond = lambda _: Say("Noted.")
    await bot.start(profiles=[profile(provider, vision=True)])
    noise = io.BytesIO()
    Image.frombytes("RGB", (900, 900), random.Random(1).randbytes(900 * 900 * 3)).save(noise, "JPEG")
    assert "its server takes about 1" in await bot.ask("Look.", files=[File("a.jpg", "image/jpeg", noise.getvalue())])
    refusals = len(provider.refused)
    await chat(bot, "Never mind.", 1)
    assert (len(provider.refused), (await bot.ledger())["window"]) == (refusals, 32_768)


async def test_a_server_that_counts_the_room_for_the_answer_is_measured_too(bot, provider):
    provider.respond = lambda request: (
        Fail(400, "Over the size quota.")
        if request.prompt_tokens + request.body["max_tokens"] > 6000
        else Say("Noted.")
    )
    await bot.start()
    await chat(bot, "Hello.", 1)
    assert 5000 < (await bot.ledger())["window"] <= 6000


@pytest.mark.parametrize("refused", ["marzipan", ""], ids=["one message", "everything"])
async def test_a_refusal_that_is_not_about_size_changes_nothing(bot, provider, refused):
    provider.respond = lambda _: Say("Noted.")
    await bot.start()
    await chat(bot, FILLER, 3)
    provider.respond = lambda request: Fail(400, "Nope.") if refused in request.text else Say("Noted.")
    for _ in range(2):
        assert "rejected the request: Nope" in await bot.ask("marzipan")
    ledger = await bot.ledger()
    assert (ledger["window"], ledger["parts"].get("summary", 0)) == (32_768, 0)
    assert sum(request.prompt_tokens > 8000 for request in provider.requests) == (1 if refused else 0)


async def test_a_file_that_was_read_for_a_larger_window_is_cut_to_the_real_one(bot, provider):
    provider.models["main-model"] = Rules(window=4096, too_long="Nope.")
    provider.respond = lambda _: Say("Noted.")
    await bot.start()
    reply = await bot.ask("Sum this up.", files=[File("diary.txt", "text/plain", FILLER.encode() * 10)])
    assert reply.startswith("Noted.") and "diary.txt" in reply
